import type { JSX } from 'preact';
import { BasisBadge, Facts, formatBytes, type Fusion, NumberInput, RANGES, t } from '../../kit';
import { changeFusion, fusionSetup } from './state';

export function Structure({ fusion: { counts, bounds } }: { fusion: Fusion }): JSX.Element {
  const size = (bytes?: number): string | undefined => (bytes === undefined ? undefined : formatBytes(bytes));
  return (
    <div class="stack">
      <Facts
        rows={[
          [t('Cores'), t('{cube} cube, {vector} vector', { cube: counts.cube_cores, vector: counts.vector_cores })],
          [
            t('Flushes'),
            <span key="flushes" data-testid="flushes">
              {counts.flushes}
            </span>,
          ],
          [t('Barriers'), t('{own} within a queue, {full} full', { own: counts.barriers, full: counts.full_barriers })],
          [t('Signals'), counts.signals],
          [t('Preloaded'), size(counts.preloaded_bytes)],
          [t('Copies of the code'), counts.copies],
          [t('Code, all copies'), size(counts.code_bytes)],
        ]}
      />
      {bounds.map((bound) => (
        <p key={bound} class="muted small">
          {bound}
        </p>
      ))}
    </div>
  );
}

export function Costs({ fusion: { costs } }: { fusion: Fusion }): JSX.Element {
  const change = (id: string, value: number | undefined): unknown =>
    changeFusion({ costs: { ...fusionSetup().costs, [id]: value } });
  return (
    <div class="stack">
      {costs.map(({ id, label, microseconds, source, default: fallback }) => (
        <div key={id} class="fusion-cost">
          <span>{label}</span>
          <span class="row">
            <NumberInput
              {...RANGES.microseconds}
              label={label}
              value={microseconds}
              placeholder={String(fallback)}
              onChange={(value) => change(id, value)}
            />
            {t('µs')}
          </span>
          <span class="muted small">
            <BasisBadge basis="assumed" /> {source}
          </span>
        </div>
      ))}
    </div>
  );
}
