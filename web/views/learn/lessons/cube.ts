import { busiest, type Lesson } from '../lesson';
import program from './cube.txt';

export default {
  id: 'cube',
  program,
  fileName: 'cube.s',
  goal: { limit_reads: true, limit_time: false },
  rules: [],
  rightChoice: ({ start }) => busiest(start, ['MTE2', 'MTE1', 'CUBE', 'FIXP']),
  vendor: {
    language: 'Ascend C',
    code: `\
// GM to L1 (positions A1, B1), on MTE2
DataCopy(b1, wGm, nd2nzParams);
// L1 to L0B (position B2), on MTE1
LoadData(b2, b1, loadParams);
for (int i = 0; i < 6; i++) {
  DataCopy(a1, xGm[i * N * N], nd2nzParams);
  LoadData(a2, a1, loadParams);
  // Into L0C (position CO1), on the cube
  Mmad(co1, a2, b2, mmadParams);
  Fixpipe(yGm[i * N * N], co1, fixParams);
} // flags left out`,
  },
  en: {
    title: "The cube's path",
    summary: 'Matrices travel through L1 and L0 to the cube.',
    paragraphs: [
      'Matrices are multiplied on a **cube core**. It is still copy in, compute, copy out, but the way in has two legs.',
      'MTE2 brings a matrix from GM to **L1** ({L1}), and rearranges it into the small blocks that the cube works on. MTE1 loads the left operand into **L0A** ({L0A}) and the right one into **L0B** ({L0B}). CUBE sums the products in **L0C** ({L0C}), and the **fixpipe** (FIXP) converts them and copies them out.',
      'This program multiplies six tiles of x by the same weights, w.',
    ],
    question: 'Which pipe will be busy for longest?',
    choices: ['MTE2, from GM to L1', 'MTE1, from L1 to L0', 'CUBE, multiplying', 'FIXP, from L0C to GM'],
    explanation:
      'MTE2 is busy for {start.MTE2} of the time, and CUBE for only {start.CUBE}. The cube is so fast that the art lies in feeding it. Press **Play** and follow one tile from left to right.',
    exercise:
      'The program reads {start.read}, and much of that more than once. Get the same results while reading each byte only once.',
    hint: 'w never changes, and nothing else writes to its buffers. Bring it all the way to L0B before the loop, with a `sync MTE2, MTE1` between the two legs.',
    conclusion:
      "It now reads {attempt.read}. Keeping an operand on chip is what L1 and L0 are for. Where stages still take turns, you know the cure: the playground's matmul.s double buffers every stage.",
  },
  zh: {
    title: 'Cube 的数据通路',
    summary: '矩阵经过 L1 和 L0 到达 Cube。',
    paragraphs: [
      '矩阵乘法在 **Cube 核**上进行。步骤仍然是搬入、计算、搬出，只是搬入分成了两段。',
      'MTE2 把矩阵从 GM 搬到 **L1**（{L1}），同时重排成 Cube 所需的分形格式。MTE1 把左矩阵加载到 **L0A**（{L0A}），把右矩阵加载到 **L0B**（{L0B}）。CUBE 在 **L0C**（{L0C}）中累加乘积，最后由 **Fixpipe**（FIXP）转换格式并搬出。',
      '这个程序把 x 的六个分块分别乘以同一个权重矩阵 w。',
    ],
    question: '哪条流水忙碌的时间最长？',
    choices: ['MTE2，从 GM 到 L1', 'MTE1，从 L1 到 L0', 'CUBE，矩阵乘', 'FIXP，从 L0C 到 GM'],
    explanation:
      'MTE2 的忙碌时间占 {start.MTE2}，而 CUBE 只占 {start.CUBE}。Cube 算得太快，难的是及时供给数据。点击**播放**，从左到右跟踪一个分块。',
    exercise: '程序读取了 {start.read} 数据，其中不少是重复读取。请在结果不变的前提下，让每个字节只读一次。',
    hint: 'w 始终不变，它的缓冲区也不会被别的指令改写。在循环之前就把它一直搬到 L0B，两段搬运之间加上 `sync MTE2, MTE1`。',
    conclusion:
      '现在只读取 {attempt.read}。让操作数驻留在片上，正是 L1 和 L0 的用途。如果各级仍在轮流工作，你已经知道解决办法：演练场里的 matmul.s 在每一级都使用了双缓冲。',
  },
} satisfies Lesson;
