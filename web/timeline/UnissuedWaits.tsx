// A hang may stop the scalar unit before it has issued every wait of the cycle. Such a wait is no event, so it is
// drawn apart, after the end of the run.
import type { JSX } from 'preact';
import type { Lane, Waiter } from '../engine/types';
import { t } from '../lib/i18n';
import { analyses, select } from '../state/analysis';
import { boxOfSpan, type Scene } from './scene';
import type { LoadedTrack } from './tracks';

interface UnissuedWait extends Pick<Waiter, 'address' | 'instruction'> {
  lane: Lane;
}

export function unissuedWaits({ analysisId, events: { data } }: LoadedTrack): UnissuedWait[] {
  const waiters = data.id === 'modelled' ? analyses.peek()[analysisId]?.report.checks?.hang?.waiters : undefined;
  return (waiters ?? []).flatMap(({ address, instruction, unissued_lane: index }) =>
    index !== undefined && index in data.lanes ? [{ address, instruction, lane: data.lanes[index] }] : [],
  );
}

export function UnissuedWaits({ track, scene }: { track: LoadedTrack; scene: Scene }): JSX.Element {
  const { data, extent } = track.events;
  return (
    <>
      {unissuedWaits(track).map(({ address, instruction, lane }) => {
        const { x, y, width, height } = boxOfSpan(scene, lane, [data.cycles, extent]);
        const label = t('{instruction} at {address} would wait here, but the kernel hangs before it is issued.', {
          instruction,
          address,
        });
        return (
          <button
            key={address}
            type="button"
            class="timeline-unissued"
            style={{ left: x, top: y, width, height }}
            tabIndex={-1}
            title={label}
            aria-label={label}
            onClick={() => select({ analysis: track.analysisId, address })}
          />
        );
      })}
    </>
  );
}
