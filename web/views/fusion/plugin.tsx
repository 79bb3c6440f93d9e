import { effect } from '@preact/signals';
import type { ComponentType, JSX } from 'preact';
import { type Fusion, type Plugin, type Report, report, shownSchedules, t } from '../../kit';
import { KernelsTab } from './KernelsTab';
import { takeOptions } from './opening';
import { OptionsPage } from './OptionsPage';
import { OptionsTab } from './OptionsTab';
import { Costs, Structure } from './panels';
import './fusion.css';

interface FusionPart {
  applies(shown: Report): boolean;
  View: ComponentType<{ report: Report }>;
}

function part(Inner: ComponentType<{ fusion: Fusion }>): FusionPart {
  return {
    applies: ({ fusion }) => fusion !== undefined,
    View: ({ report: { fusion } }) => (fusion ? <Inner fusion={fusion} /> : null),
  };
}

function Gain({ fusion }: { fusion: Fusion }): JSX.Element {
  return <p data-testid="fusion-verdict">{fusion.verdict}</p>;
}

// The comparison is the point, so both timelines show until the user chooses otherwise.
function showBothTimelines(): void {
  effect(() => {
    if (report.value?.fusion && shownSchedules.value.length === 0) shownSchedules.value = ['fused', 'separate'];
  });
}

const gain = part(Gain);

export default {
  start: showBothTimelines,
  pages: [{ route: 'superkernel', order: 35, title: () => t('SuperKernel'), View: OptionsPage }],
  verdict: [{ ...gain, order: 5, applies: (shown) => gain.applies(shown) && shown.run?.outcome === 'ends' }],
  tabs: [
    { id: 'fusion-options', order: 5, title: () => t('Options'), ...part(OptionsTab) },
    { id: 'sub-kernels', order: 6, title: () => t('Sub-kernels'), ...part(KernelsTab) },
  ],
  panels: [
    { id: 'fusion-structure', order: 20, title: () => t('The fused launch'), ...part(Structure) },
    { id: 'fusion-costs', order: 21, title: () => t('Assumed costs'), ...part(Costs) },
  ],
  takeFiles: takeOptions,
} satisfies Plugin;
