// The waits of a hang, each above the one that it waits for. A cycle has an arrow back to its first.
import type { JSX } from 'preact';
import { type Hang, pipeColour, PipeLabel, select, selection, t, type Waiter } from '../../kit';

function Wait({ waiter: { core, pipe, address, instruction, reason, event } }: { waiter: Waiter }): JSX.Element {
  const chosen = selection.value;
  return (
    <li>
      <button
        type="button"
        class="findings-wait"
        style={{ borderLeftColor: pipeColour(pipe) }}
        aria-pressed={chosen.address === address && chosen.event === event}
        onClick={() => select({ event, address })}
      >
        <PipeLabel pipe={pipe}>{`${core} · ${pipe}`}</PipeLabel>
        <span class="mono">{`${instruction} ${address}`}</span>
      </button>
      <span class="findings-wait-reason">{reason}</span>
    </li>
  );
}

export function WaitCycle({ hang }: { hang: Hang }): JSX.Element {
  return (
    <ol
      class={`findings-waits ${hang.is_cycle ? 'is-cycle' : ''}`}
      aria-label={hang.is_cycle ? t('Cycle of waits') : t('Chain of waits')}
    >
      {hang.waiters.map((waiter, index) => (
        <Wait key={index} waiter={waiter} />
      ))}
    </ol>
  );
}
