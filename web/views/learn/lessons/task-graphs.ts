import { type Lesson } from '../lesson';
import program from './task-graphs.txt';

export default {
  id: 'task-graphs',
  program,
  fileName: 'topo.json',
  rules: ['scheduler-overhead', 'task-cycle', 'task-speed-up'],
  rightChoice: ({ start }) => 1 - Math.sign(start.tasks?.topo?.edges_saved ?? 0),
  vendor: {
    language: 'PyPTO',
    code: `\
# With Ascend C, each kernel is one launch.
# PyPTO cuts whole-tensor code into tiles,
# and works out the tasks and their edges.
pypto.set_vec_tile_shapes(32, 512)
scaled = pypto.mul(x, scale)
pypto.set_cube_tile_shapes(
    [128, 128], [128, 128], [128, 128])
y = pypto.matmul(scaled, w, pypto.DT_FP16)`,
  },
  en: {
    title: 'Task graphs and virtual nodes',
    summary: 'Many small kernels, and the cost of their edges.',
    paragraphs: [
      'One more level up, PyPTO cuts a whole layer into small **tasks**. Each is a little copy in, compute, copy out on one core. An edge from a task to its **successor** does the job of a flag, and a scheduler must follow every edge.',
      'When many tasks feed the same successors, the edges multiply. So a task with {start.threshold} or more successors is pointed at a **virtual node**, which does no work and holds the list for it. Tasks share a virtual node only if their lists are identical, item by item.',
      'Here four vector tasks each feed the same ten cube tasks, which makes {start.edges} edges. Look closely at the lists.',
    ],
    question: 'How many edges are there after merging?',
    choices: ['Fewer', 'Just as many', 'More'],
    explanation:
      'There are {start.merged}. The lists hold the same tasks in different orders, so they get {start.virtual} separate virtual nodes, and each adds an edge.',
    exercise: 'Make the four tasks share one virtual node, without losing a task or a dependency.',
    hint: 'Write every list of successors in the same order.',
    conclusion:
      'Four times ten has become four plus ten: {attempt.merged} edges. The timeline is unchanged, because our scheduler model follows the edges as they are written. Press **Analyse fully** and open the Graph tab to see the virtual node.',
  },
  zh: {
    title: '任务图与虚拟节点',
    summary: '大量的小任务，以及依赖边的开销。',
    paragraphs: [
      '再往上一层，PyPTO 把整个网络层切分成许多小**任务**，每个任务都是在一个核上完成的一次搬入、计算、搬出。从任务指向其**后继**的边起着同步标志的作用，而调度器必须逐条处理这些边。',
      '当许多任务指向同一批后继时，边数会成倍增长。因此，后继不少于 {start.threshold} 个的任务会改为指向一个**虚拟节点**，它不做任何计算，只代为保存后继列表。只有后继列表逐项完全相同的任务，才能共用一个虚拟节点。',
      '这里有四个 Vector 任务，每个都指向同样的十个 Cube 任务，共 {start.edges} 条边。请仔细观察这些列表。',
    ],
    question: '合并之后，边数会怎样变化？',
    choices: ['变少', '不变', '变多'],
    explanation:
      '合并后有 {start.merged} 条边。这些列表内容相同、顺序不同，于是生成了 {start.virtual} 个各自独立的虚拟节点，每个都多出一条边。',
    exercise: '让这四个任务共用一个虚拟节点，同时不丢失任何任务或依赖。',
    hint: '把每个后继列表都写成相同的顺序。',
    conclusion:
      '四乘十变成了四加十：只剩 {attempt.merged} 条边。时间线没有变化，因为我们的调度模型按原始的边来计算。点击**完整分析**并打开图视图，可以看到这个虚拟节点。',
  },
} satisfies Lesson;
