// Seeds of the target `requests` for task graphs, fused kernels, calculators and edits: { name: [files, ...requests] }.
import { query } from '../support/pipescope.mjs';
import { topoJson } from '../support/pypto.mjs';
import { TILED_STRUCT, tiledKernel } from '../support/tiled_kernel.mjs';

const analyze = (setup = {}) => ({ query: 'analyze', setup: { instruction_limit: 20000, ...setup } });
const graph = (name, format, ...open) => ({ query: 'graph', graph: name, format, open });

// A mutation seldom turns one calculator's call into another's, so each is here with its example.
function calculatorSeeds() {
  const [{ calculators }] = query([{ query: 'scratch_calculators' }], { builds: ['optimised'] });
  const seeds = {};
  for (const { name, group, parameters } of calculators) {
    const call = [name, ...parameters.map((parameter) => `${parameter.name}=${parameter.example}`)].join(' ');
    (seeds[`calculators-${group.toLowerCase()}`] ??= [{}]).push({ query: 'scratch_explain', call });
  }
  return seeds;
}

const PYTHON_SOURCE = `import torch, os
"""A docstring."""
config = dict(options={'super_kernel_optimize_options': {'opt_extend_option': 'b=1,2:a=x', 'split_mode': 9,
  'aggressive_opt_strategies': {'task_breaker_bypass': 1}, 'dcci_after_kernel_end': ['Mat*', None]}})`;

export function programSeeds(sets) {
  const fan = Array.from({ length: 70 }, (_, id) => id + 1);
  const ordinary = ['chips', 'tile_ops', 'scratch_calculators', 'instruction_help'].map((name) => ({ query: name }));
  return {
    ...calculatorSeeds(),
    options: [
      {},
      { query: 'fusion_explain', options: PYTHON_SOURCE, names: ['MatMul_1'] },
      {
        query: 'fusion_explain',
        options: 'dcci_disable_on_kernel=a,b:aggressive_opt_strategies=task_breaker_bypass=1',
      },
      { query: 'fusion_explain', options: 'scope("a", "stream-fusion=1:dcci-after-kernel-end=Add")', names: ['add_0'] },
    ],
    fused: [
      sets.fused,
      analyze({ fusion: { options: 'auto_op_parallel=1:early_start=1', costs: { miss: 1, contention: 1 } } }),
      graph('sub-kernels', 'svg'),
      graph('queues', 'json'),
      { query: 'event', event: 2 },
    ],
    folds: [
      { 'topo.json': topoJson([9, ...fan], ...fan.map(() => [1])) },
      analyze({ merge_threshold: 2, scheduler: 'none' }),
      graph('merged', 'svg', 'fold:2-71'),
      { query: 'check_exercise', solution: 'main' },
      { query: 'critical_path' },
      { query: 'idle' },
    ],
    profiled: [
      sets['dyn-topo'],
      analyze({ time_source: 'leaf-mean', ticks_per_microsecond: 50 }),
      { query: 'leaf_table', filter: 'leaf', first: 0, count: 5 },
      { query: 'timeline' },
      { query: 'event', event: 1 },
      { query: 'export_timeline', format: 'trace' },
    ],
    operations: [sets.leaf, analyze(), graph('ops', 'json'), { query: 'event', event: 1 }, { query: 'report' }],
    found: [
      { 'tiled.s': tiledKernel() },
      analyze({ edits: { struct: TILED_STRUCT, matmul: '16x?x32', values: { tiles: 2 } } }),
      { query: 'sweep_values', field: 'tiles' },
      { query: 'sweep_values', field: 'blocks' },
      { query: 'tune', vary: [{ field: 'tiles' }], tried: [{ values: { tiles: 2 }, cycles: 1 }] },
      { query: 'tune_point', values: { tiles: 2 } },
      { query: 'core_state', time: 100 },
      { query: 'endless_loop' },
    ],
    calibrated: [
      Object.fromEntries(
        ['a', 'b', 'c'].flatMap((name) => [
          [`${name}/k.s`, `.blocks 2\n.arg x\n.kernel ${name}, vector\ncopy UB(0), x, 512\nEND\n`],
          [`${name}/OpBasicInfo.csv`, `Op Name,Op Type,Task Duration(us),Block Dim,\n${name},vector,3,2,\n`],
        ]),
      ),
      { query: 'calibrate', setup: { instruction_limit: 20000 } },
    ],
    catalogues: [{}, ...ordinary],
  };
}
