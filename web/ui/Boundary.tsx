import type { ComponentChildren, JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../engine/error';
import { t } from '../lib/i18n';
import { Button } from './controls';
import { Notice } from './display';

/** Keeps a view that throws from taking the page, and the user's work, with it. */
export function Boundary({ children }: { children: ComponentChildren }): JSX.Element {
  const [error, retry] = useErrorBoundary((thrown) => reportError(thrown));
  if (!error) return <>{children}</>;
  return (
    <Notice tone="error">
      {t('This view could not be drawn: {cause}', { cause: messageOf(error) })}{' '}
      <Button kind="link" onClick={retry}>
        {t('Try again')}
      </Button>
    </Notice>
  );
}
