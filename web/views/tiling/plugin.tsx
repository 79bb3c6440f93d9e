import type { JSX } from 'preact';
import { Await, navigate, plainOptions, type Plugin, Segmented, t, useRequest } from '../../kit';
import { takePlans } from './opening';
import { Planner } from './Planner';
import { ScratchCalculator } from './ScratchCalculator';
import { chip } from './state';
import type { Catalogue } from './types';
import './tiling.css';

const FAMILIES = ['910B', '950', '310P', '310B'];

function TilingPage({ path }: { path: string }): JSX.Element {
  const catalogue = useRequest<Catalogue>({ query: 'scratch_calculators' });
  const showsCalculator = path === 'scratch';
  const chips = FAMILIES.includes(chip.value) ? FAMILIES : [...FAMILIES, chip.value];
  return (
    <div class="tool tiling">
      <div class="row wrap">
        <h1>{t('Will it fit?')}</h1>
        <Segmented
          label={t('Tool')}
          value={showsCalculator ? 'tiling/scratch' : 'tiling'}
          options={[
            { value: 'tiling', label: t('Buffer planner') },
            { value: 'tiling/scratch', label: t('Scratch calculator') },
          ]}
          onChange={(to) => navigate(to)}
        />
        <span class="grow" />
        <span class="muted">{t('Chip')}</span>
        <Segmented
          label={t('Chip')}
          value={chip.value}
          options={plainOptions(chips)}
          onChange={(name) => (chip.value = name)}
        />
      </div>
      <Await loaded={catalogue}>
        {(known) => (showsCalculator ? <ScratchCalculator catalogue={known} /> : <Planner catalogue={known} />)}
      </Await>
    </div>
  );
}

export default {
  pages: [{ route: 'tiling', order: 30, title: () => t('Tiling'), View: TilingPage }],
  takeFiles: takePlans,
} satisfies Plugin;
