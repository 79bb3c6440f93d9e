import { band, type Lesson, speedUp } from '../lesson';
import program from './cube-and-vector.txt';

export default {
  id: 'cube-and-vector',
  program,
  fileName: 'cube-and-vector.s',
  goal: { scratch: ['workspace'], techniques: ['signals'] },
  rules: ['cross-core-race'],
  rightChoice: (runs) => band(speedUp(runs), [1, 2]),
  vendor: {
    language: 'Ascend C',
    code: `\
for (int i = 0; i < 8; i++) {
  if ASCEND_IS_AIC {
    // ... Mmad, then Fixpipe to workspace
    CrossCoreSetFlag<2, PIPE_FIX>(READY);
  }
  if ASCEND_IS_AIV {
    CrossCoreWaitFlag(READY);
    // copy in, Exp, copy out
  }
}`,
  },
  en: {
    title: 'Cube and vector together',
    summary: 'The same pipeline, one level up: between cores.',
    paragraphs: [
      'On this chip, cube and vector units are separate cores, each with its own scalar unit and program. A **mixed kernel** gives each block one cube core and two vector cores.',
      'They share no buffer, so the cube core leaves its products in a **workspace** in global memory. `cross_set` tells both vector cores once a pipe has finished, and `cross_wait` holds a core until it is told.',
      'This program computes y = exp(x w) for eight tiles. The cube core signals once, when all are done.',
    ],
    question: 'What if it signalled after every tile?',
    choices: ['Slower, because of the extra signals', 'Faster, but less than twice', 'At least twice as fast'],
    explanation:
      'It will be {speedup} times as fast. Now the vector cores idle until the cube core ends, so their times add up. Overlapped, the total comes close to that of the slower side, and can never be less.',
    exercise:
      'Let the vector cores start on each tile as soon as it is in the workspace, so that it meets the time target below.',
    hint: "Move `cross_set` to the end of the cube core's loop, and `cross_wait` to the start of the vector cores' loop. Each wait uses up one set, so move both.",
    conclusion:
      "The vector work now hides behind the cube core's. Fused attention kernels are built this way. Choose another core above the diagram to watch it wait.",
  },
  zh: {
    title: 'Cube 与 Vector 协同',
    summary: '同样的流水线，再上一层：核与核之间。',
    paragraphs: [
      '在这款芯片上，Cube 和 Vector 是相互独立的核，各有自己的标量单元和程序。**混合（MIX）核函数**为每个 block 分配一个 Cube 核和两个 Vector 核。',
      '它们之间没有共用的片上缓冲区，所以 Cube 核把乘积写入全局内存中的 **workspace**。`cross_set` 在指定的流水完成后通知两个 Vector 核，`cross_wait` 则让核停下来等待通知，这就是**核间同步**。',
      '这个程序对八个分块计算 y = exp(x w)。Cube 核在全部算完之后才通知一次。',
    ],
    question: '如果每算完一个分块就通知一次，会怎样？',
    choices: ['同步变多，反而更慢', '更快，但不到两倍', '至少快到两倍'],
    explanation:
      '速度会是原来的 {speedup} 倍。目前 Vector 核要一直空等到 Cube 核结束，两边的时间是相加的。重叠之后，总时间会接近较慢的一方，但不可能比它更短。',
    exercise: '让 Vector 核在每个分块写入 workspace 之后立刻开始处理，并达到下面的时间目标。',
    hint: '把 `cross_set` 移到 Cube 核循环体的末尾，把 `cross_wait` 移到 Vector 核循环体的开头。每次等待消耗一次置位，所以两处都要移动。',
    conclusion:
      '现在 Vector 的计算被 Cube 核的工作掩盖了。注意力等融合算子就是这样构建的。在示意图上方选择另一个核，可以观察它如何等待。',
  },
} satisfies Lesson;
