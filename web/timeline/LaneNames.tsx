import type { JSX } from 'preact';
import { formatLane, formatPercent } from '../lib/format';
import { t } from '../lib/i18n';
import { PipeLabel } from '../ui/display';
import { Icon } from '../ui/Icon';
import { type Core, type Layout, type Row, rowsBetween } from './rows';

interface Props {
  layout: Layout;
  scrollTop: number;
  height: number;
  cycles: number;
  onToggle(cores: Core[], isOpen: boolean): void;
}

/** The column of names. A click on a core opens or closes it; with Shift, every core. */
export function LaneNames({ layout, scrollTop, height, cycles, onToggle }: Props): JSX.Element {
  const name = ({ kind, core, strips, top, height: rowHeight }: Row): JSX.Element => {
    const style = { top: top - scrollTop, height: rowHeight };
    if (kind === 'heading' || kind === 'collapsed') {
      const toggle = ({ shiftKey }: MouseEvent): void =>
        onToggle(shiftKey ? layout.rows.map((row) => row.core) : [core], kind === 'collapsed');
      return (
        <button
          key={core.name}
          type="button"
          class={`timeline-name ${kind}`}
          style={style}
          tabIndex={-1}
          aria-expanded={kind === 'heading'}
          onClick={toggle}
        >
          <Icon name={kind === 'heading' ? 'down' : 'forward'} size={10} />
          <span class="clip" title={core.name}>
            {core.name}
          </span>
        </button>
      );
    }
    const { lane } = strips[0];
    const share = formatPercent(cycles > 0 ? lane.busy / cycles : 0);
    const title = t('{lane} is busy {share} of the time', { lane: formatLane(core.name, lane.name), share });
    return (
      <div key={`${core.name}/${lane.name}`} class={`timeline-name ${kind}`} style={style} title={title}>
        <PipeLabel pipe={lane.pipe}>{''}</PipeLabel>
        <span class="clip grow">{(kind === 'lone' && core.name) || lane.name}</span>
        <span class="muted">{share}</span>
      </div>
    );
  };
  return <div class="timeline-names">{rowsBetween(layout, scrollTop, scrollTop + height).map(name)}</div>;
}
