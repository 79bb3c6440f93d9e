import { busiest, type Lesson } from '../lesson';
import program from './pipes.txt';

export default {
  id: 'pipes',
  program,
  fileName: 'pipes.s',
  goal: { techniques: ['overlap'] },
  rules: ['needless-barrier', 'wide-barrier', 'scalar-bound'],
  rightChoice: ({ start }) => busiest(start, ['MTE2', 'VECTOR', 'MTE3']),
  vendor: {
    language: 'Ascend C',
    code: `\
// CopyIn, on MTE2
DataCopy(aLocal, xGm, COUNT);
PipeBarrier<PIPE_ALL>();
// Compute, on the vector unit
Exp(aLocal, aLocal, COUNT);
PipeBarrier<PIPE_ALL>();
// CopyOut, on MTE3
DataCopy(yGm, aLocal, COUNT);`,
  },
  en: {
    title: 'Pipes and queues',
    summary: 'One program feeds several units that can work at once.',
    paragraphs: [
      'Your tensors live in **global memory** (GM), but the vector unit can only reach the **Unified Buffer** (UB), {UB} inside the core. So every kernel takes a tile at a time through three steps: **copy in, compute, copy out**.',
      "Each step has its own hardware, called a **pipe**: MTE2 copies in, VECTOR computes, and MTE3 copies out. The **scalar unit** reads your program, drops each instruction into its pipe's **queue**, and moves on without waiting.",
      'This program computes y = exp(x) for three tiles. `barrier ALL` holds the scalar unit until every pipe has finished.',
    ],
    question: 'Which pipe will be busy for longest?',
    choices: ['MTE2, copying in', 'VECTOR, computing exp', 'MTE3, copying out'],
    explanation:
      'MTE2 is busy for {start.MTE2} of the time, VECTOR for {start.VECTOR} and MTE3 for {start.MTE3}. Moving data costs more than computing on it. Press **Play**: only one pipe ever works at a time.',
    exercise:
      'Make the pipes work together. Move lines so that steps on different tiles stand between the same two barriers, and delete the barriers that you no longer need, until it meets the time target below.',
    hint: 'While tile `a` is computed, `b` can come in. While `a` goes out, `b` can be computed and `c` can come in. Alt + ↑ and Alt + ↓ move a line.',
    conclusion:
      'This is a pipeline. The same work takes {attempt.cycles} cycles in place of {start.cycles}. But a barrier makes every pipe wait for the slowest; the next lesson has a finer tool.',
  },
  zh: {
    title: '流水与队列',
    summary: '一个程序驱动多个可以同时工作的单元。',
    paragraphs: [
      '张量存放在**全局内存**（GM）中，而矢量计算单元只能访问核内 {UB} 的**统一缓冲区**（UB）。所以每个核函数都把数据切成分块，逐块经过三个步骤：**搬入、计算、搬出**。',
      '每个步骤都有专门的硬件，称为**流水**：MTE2 负责搬入，VECTOR 负责计算，MTE3 负责搬出。**标量单元**读取程序，把每条指令发射到对应流水的**队列**里，不等它执行完就继续往下走。',
      '这个程序对三个分块计算 y = exp(x)。`barrier ALL` 会让标量单元停下，直到所有流水都执行完毕。',
    ],
    question: '哪条流水忙碌的时间最长？',
    choices: ['MTE2，搬入', 'VECTOR，计算 exp', 'MTE3，搬出'],
    explanation:
      'MTE2 的忙碌时间占 {start.MTE2}，VECTOR 占 {start.VECTOR}，MTE3 占 {start.MTE3}。搬运数据比计算更费时。点击**播放**看看：任何时刻都只有一条流水在工作。',
    exercise:
      '让各条流水并行起来。调整语句的顺序，把不同分块的步骤放到同一对屏障之间，再删掉多余的屏障，直到达到下面的时间目标。',
    hint: '计算分块 `a` 时，可以搬入 `b`；搬出 `a` 时，可以计算 `b` 并搬入 `c`。按 Alt + ↑ 或 Alt + ↓ 可以移动一行。',
    conclusion:
      '这就是一条流水线：同样的工作从 {start.cycles} 个周期降到 {attempt.cycles} 个周期。不过屏障会让所有流水等待最慢的那一条，下一课会介绍更精细的工具。',
  },
} satisfies Lesson;
