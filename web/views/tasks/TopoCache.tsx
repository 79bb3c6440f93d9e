import type { JSX } from 'preact';
import { changeSetup, formatCount, NumberInput, Popover, type Report, Segmented, t, type Topo } from '../../kit';
import { RANGES, viewState } from '../../kit';
import { BeforeAndAfter } from './BeforeAndAfter';
import { type ImageName, ImageView } from './ImageView';

const shown = viewState<ImageName | 'graphs'>('tasks.topo', 'graphs');

function saving({ pure, mixed, edges_saved: saved, threshold }: Topo): string {
  if (pure + mixed === 0) return t('No task has {threshold} successors, so nothing is merged.', { threshold });
  const counts = { nodes: formatCount(pure + mixed), edges: formatCount(Math.abs(saved)) };
  return saved >= 0
    ? t('Virtual nodes: {nodes}. Edges saved: {edges}.', counts)
    : t('Virtual nodes: {nodes}. Edges added: {edges}.', counts);
}

function missingFiles({ programs, programs_without_file: missing }: Topo): string | false {
  return (
    missing > 0 &&
    t('{missing} of {count} leaves have no .o file, so their code is empty here. Add the kernel_aicore folder.', {
      missing: formatCount(missing),
      count: formatCount(programs),
    })
  );
}

function remarks(topo: Topo): (string | false | undefined)[] {
  return [
    t(
      'Tasks that have the same list of successors, of at least the threshold’s length, share one virtual node. PyPTO’s threshold is 10.',
    ),
    t('Pure nodes, whose successors wait for nothing else: {pure}. Mixed nodes: {mixed}.', {
      pure: topo.pure,
      mixed: topo.mixed,
    }),
    topo.lone > 0 && t('Nodes for a single task, which add an edge and save none: {count}.', { count: topo.lone }),
    topo.edges_if_sorted < topo.edges_after &&
      t('Some lists differ only in their order. Sorted, they would leave {count} edges.', {
        count: formatCount(topo.edges_if_sorted),
      }),
    !topo.is_static &&
      t('PyPTO builds these images only for static kernels. Here the tasks are numbered in the order of their file.'),
    topo.refusal_words,
  ];
}

export function TopoCache({ report: { tasks } }: { report: Report }): JSX.Element | null {
  const topo = tasks?.topo;
  if (!topo) return null;
  const options = [
    { value: 'graphs', label: t('Merging') },
    { value: 'topo', label: t('Topo image') },
    { value: 'bin', label: t('Bin image') },
    { value: 'ready', label: t('Ready image') },
  ] as const;
  const warning = (shown.value === 'bin' && missingFiles(topo)) || (shown.value !== 'graphs' && topo.refusal_words);
  return (
    <div class="fill">
      <div class="toolbar wrap">
        <Segmented
          label={t('What to show')}
          value={shown.value}
          options={options}
          onChange={(next) => (shown.value = next)}
        />
        <label class="row">
          {t('Threshold')}
          <NumberInput
            label={t('Threshold')}
            value={topo.threshold}
            {...RANGES.mergeThreshold}
            onChange={(count) => changeSetup({ merge_threshold: count })}
          />
        </label>
        <span class="tasks-status" role="status" data-testid="edges-saved">
          {saving(topo)}
        </span>
        <Popover title={t('About merging')} width={440} button={{ kind: 'quiet', children: t('About merging') }}>
          {() => <div class="stack">{remarks(topo).map((remark, index) => remark && <p key={index}>{remark}</p>)}</div>}
        </Popover>
      </div>
      {warning && <p class="small tasks-warning">{warning}</p>}
      {shown.value === 'graphs' ? (
        <BeforeAndAfter topo={topo} />
      ) : (
        <ImageView key={`${shown.value} ${topo.threshold}`} image={shown.value} />
      )}
    </div>
  );
}
