import type { JSX } from 'preact';
import { Button, download, engine, Facts, fileStem, Popover, type Request, showError, t } from '../../kit';

const TYPES = { svg: 'image/svg+xml', dot: 'text/vnd.graphviz' };

/** Saves what `request` draws. */
export function ExportMenu({ request, name }: { request: Request; name: string }): JSX.Element {
  const save = (format: keyof typeof TYPES): Promise<void> =>
    engine
      .request<{ text: string }>({ ...request, format })
      .then(({ text }) => download(`${fileStem(name)}.${format}`, text, TYPES[format]), showError);
  return (
    <Popover
      title={t('Export the graph')}
      width={200}
      button={{ kind: 'quiet', icon: 'download', label: t('Export the graph') }}
    >
      {(close) => (
        <div class="stack">
          <Button onClick={() => save('svg').then(close)}>{t('SVG picture')}</Button>
          <Button onClick={() => save('dot').then(close)}>{t('DOT, for Graphviz')}</Button>
        </div>
      )}
    </Popover>
  );
}

export function KeysMenu(): JSX.Element {
  return (
    <Popover title={t('Keys of the graph')} button={{ kind: 'quiet', icon: 'keyboard', label: t('Keys of the graph') }}>
      {() => (
        <Facts
          rows={[
            [t('Arrow keys'), t('Go from node to node')],
            [t('Shift and arrows, or drag'), t('Pan')],
            [t('+ and −, or the wheel'), t('Zoom')],
            ['0', t('Fit the whole graph')],
            [t('Enter, or double click'), t('Open the node, or the loop around it')],
            [t('Backspace'), t('Fold the frame around the node')],
          ]}
        />
      )}
    </Popover>
  );
}
