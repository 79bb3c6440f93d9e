// What the editors of a plan's three lists share.
import type { ComponentChildren, JSX } from 'preact';
import { Button, t } from '../../kit';

export const numbered = <Entry,>(entries: Entry[]): (Entry & { index: number })[] =>
  entries.map((entry, index) => ({ ...entry, index }));

export function Section(props: { title: string; action: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card stack tiling-editor" aria-label={props.title}>
      <div class="row">
        <h2 class="grow">{props.title}</h2>
        {props.action}
      </div>
      {props.children}
    </section>
  );
}

export function Remove({ name, onClick }: { name: string; onClick(): void }): JSX.Element {
  return <Button kind="quiet" icon="close" label={t('Remove {name}', { name })} onClick={onClick} />;
}
