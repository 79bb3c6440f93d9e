import type { JSX } from 'preact';
import { Boundary } from '../ui/Boundary';
import type { Part } from './plugins';

/** Renders plug-ins' parts one after another. */
export function Outlet<Props extends object>({ parts, props }: { parts: Part<Props>[]; props: Props }): JSX.Element {
  return (
    <>
      {parts.map((part) => (
        <Boundary key={part}>
          <part.View {...props} />
        </Boundary>
      ))}
    </>
  );
}
