import type { ComponentChildren, JSX } from 'preact';
import { t } from '../lib/i18n';
import { Button, Checkbox } from '../ui/controls';
import { Facts } from '../ui/display';
import { Popover } from '../ui/floating';
import type { Controller } from './controller';
import { showsArrows } from './Plot';
import { Search } from './Search';

function Help(): JSX.Element {
  const rows = [
    ['W  S', t('Zoom in and out')],
    ['A  D', t('Pan left and right')],
    ['F', t('Zoom to the selection')],
    ['0', t('Show everything')],
    ['←  →  ↑  ↓', t('Move between events')],
    ['C', t('Go to what the event waited for')],
    ['R', t('Select the range in view')],
    ['Esc', t('Clear the selection')],
    [t('Enter, double click'), t('Look inside a task or a summary, or zoom to the event')],
    [t('Ctrl + wheel'), t('Zoom at the pointer')],
    [t('Drag'), t('Pan')],
    [t('Shift + drag'), t('Select a range; so does a drag on the scale')],
  ] as const;
  return <Facts rows={rows} />;
}

export function Toolbar({
  controller,
  children,
}: {
  controller: Controller;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="toolbar timeline-toolbar">
      {children}
      <Checkbox label={t('Arrows')} checked={showsArrows.value} onChange={(checked) => (showsArrows.value = checked)} />
      <div class="timeline-view-tools">
        <Search controller={controller} />
        <Button kind="quiet" icon="minus" label={t('Zoom out')} onClick={() => controller.zoom(2)} />
        <Button kind="quiet" icon="plus" label={t('Zoom in')} onClick={() => controller.zoom(0.5)} />
        <Button kind="quiet" icon="fit" label={t('Show everything')} onClick={() => controller.show(undefined)} />
        <Popover
          title={t('Keys and mouse')}
          width={420}
          button={{ kind: 'quiet', icon: 'keyboard', label: t('Keys and mouse') }}
        >
          {() => <Help />}
        </Popover>
      </div>
    </div>
  );
}
