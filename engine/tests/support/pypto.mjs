// Writes PyPTO's files for tests and benchmarks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './pipescope.mjs';

export const SAMPLE = join(root, 'samples/task-graph/program.json');
export const sampleProgram = () => JSON.parse(readFileSync(SAMPLE, 'utf8'));

// The sample's leaves: scale and gate run on vector cores, project on a cube core.
export const [SCALE, PROJECT, GATE] = sampleProgram()
  .functions.slice(1)
  .map(({ hash }) => hash);

// Each task is [cycles, ...successors], on a vector core.
export const topoJson = (...tasks) =>
  JSON.stringify(
    tasks.map(([execTime, ...successors], taskId) => ({
      taskId,
      funcName: `leaf${taskId}`,
      coreType: 'AIV',
      execTime,
      successors,
    })),
  );

const FIXED_COLUMNS = 'seqNo,taskId,rootIndex,rootHash,opmagic,leafIndex,leafHash,coreType,psgId';

// Each task is { id, hash, successors, batch }. `extra` names the columns of the newer headers.
export function dynTopo(tasks, extra = []) {
  const rows = tasks.map(({ id, hash, successors = [], batch = 0 }) => {
    const leaf = [SCALE, PROJECT, GATE].indexOf(hash) + 1;
    const core = hash === PROJECT ? 1 : hash === '0' ? 4 : 0;
    const more = extra.length ? extra.map((column) => (column === 'wrapId' ? -1 : successors.length)) : [''];
    return [batch, id, 0, '9650029242287828579', 10000, leaf, hash, core, 0, ...more, ...successors].join();
  });
  return [[FIXED_COLUMNS, ...extra, 'successors'].join(), ...rows, ''].join('\n');
}

// The files of a board's run of three independent tasks, each of `ticks` on a vector core of its own.
export function measuredRun(ticks) {
  const ids = [0, 1, 2];
  const core = (id) => ({
    blockIdx: 24 + id,
    coreType: 'AIV',
    tasks: [{ taskId: id, execStart: 1000, execEnd: 1000 + ticks }],
  });
  return {
    'dyn_topo.txt': dynTopo(ids.map((id) => ({ id, hash: SCALE }))),
    'program.json': JSON.stringify(sampleProgram()),
    'tilefwk_L1_prof_data.json': JSON.stringify(ids.map(core)),
  };
}

// Layers of 100 tasks of the sample's leaves. Each task feeds two of the next layer, and ten feed the same 12.
export function layeredTasks(count) {
  return Array.from({ length: count }, (_, id) => {
    const [layer, place] = [Math.floor(id / 100), id % 100];
    const places = place < 10 ? [...Array(12).keys()] : [place, (place * 7 + 1) % 100];
    const successors = [...new Set(places)].map((next) => (layer + 1) * 100 + next).filter((next) => next < count);
    return { id, hash: [SCALE, PROJECT, GATE][(layer + (place % 2)) % 3], successors };
  });
}

// A static program of at least `bytes`, indented as PyPTO writes it, whose tasks each have a leaf of their own.
export function largeProgram(bytes) {
  const tile = (magic) => ({ magic, shape: [64, 128], offset: [0, 0], mem_type: { asis: 0, tobe: 0 }, rawtensor: 0 });
  const unused = { core_type: 0, event_id: 0, gm_buf_id: 0, offset: [], pipe_id: 0, tri_core_type: 0, trig_pipe: 0 };
  const op = (index) => ({
    opcode: 'ADDS',
    opmagic: index,
    ioperands: [index],
    ooperands: [index + 1],
    sync_queue: unused,
  });
  const body = JSON.stringify(
    {
      graphtype: 3,
      operations: Array.from({ length: 200 }, (_, index) => op(index)),
      tensors: Array.from({ length: 201 }, (_, index) => tile(index)),
      rawtensors: [{ rawmagic: 0, datatype: 7 }],
    },
    null,
    1,
  ).slice(1);
  const ids = [...Array(Math.ceil(bytes / body.length)).keys()];
  const hash = (id) => String(2n ** 63n + BigInt(id));
  const rootFunction = {
    func_magicname: 'large_root',
    graphtype: 2,
    operations: ids.map((id) => ({
      opcode: 'CALL',
      calleehash: hash(id),
      invoke_info: { graph_type: 0, program_id: id },
    })),
    topo: { entrys: ids.map((id) => ({ out_graph: id + 40 < ids.length ? [id + 40] : [] })) },
  };
  const leaves = ids.map((id) => `{"func_magicname": "leaf${id}", "hash": ${hash(id)},${body}`);
  return { tasks: ids.length, text: `{"functions": [${[JSON.stringify(rootFunction), ...leaves].join()}]}` };
}
