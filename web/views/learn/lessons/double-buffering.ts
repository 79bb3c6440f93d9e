import { band, type Lesson, speedUp } from '../lesson';
import program from './double-buffering.txt';

export default {
  id: 'double-buffering',
  program,
  fileName: 'double-buffering.s',
  goal: { techniques: ['buffers', 'overlap'] },
  rules: ['no-double-buffering'],
  rightChoice: (runs) => band(speedUp(runs), [1.2, 2.5]),
  vendor: {
    language: 'Ascend C',
    code: `\
// The 2 is the whole change: the queue
// takes its buffers and flags in turn.
pipe.InitBuffer(inQueue, 2, TILE);
pipe.InitBuffer(outQueue, 2, TILE);

for (int i = 0; i < 12; i++) {
  CopyIn(i);  // AllocTensor ... EnQue
  Compute(i); // DeQue ... EnQue
  CopyOut(i); // DeQue ... FreeTensor
}`,
  },
  en: {
    title: 'Double buffering',
    summary: 'Fill one buffer while the other is in use.',
    paragraphs: [
      'The last program was correct, but its pipes took turns again. With one buffer, MTE2 has nowhere to put the next tile until this one has left.',
      '**Double buffering** gives it somewhere. Even tiles use one half of the buffer and odd tiles the other, which is also called ping-pong. Each half needs flags of its own, so a flag has a number, its **event ID**.',
    ],
    question: 'How much faster will two buffers make it?',
    choices: ['Hardly at all', 'About twice', 'Three times or more'],
    explanation:
      'It will be {speedup} times as fast. No pipe gets any faster; their idle time shrinks. With one buffer, even the busiest pipe, MTE2, works for only {start.MTE2} of the time. Look at the gaps in its lane.',
    exercise:
      'Double the buffer, and make the tiles use its two halves in turn, so that the pipes overlap and it meets the time target below.',
    hint: 'Make the buffer `2 * TILE`, and let `half` be `i & 1`. Event 1 then needs its own set before the loop, and its own wait after it.',
    conclusion:
      'MTE2 now works for {attempt.MTE2} of the time. Press **Compare** to see both timelines. When you read a real kernel, look for this first: pipes that take turns in place of overlapping.',
  },
  zh: {
    title: '双缓冲',
    summary: '一块缓冲区在用时，先把另一块填好。',
    paragraphs: [
      '上一课的程序是正确的，但各条流水又变回了轮流工作。只有一块缓冲区时，当前分块不搬出，MTE2 就没有地方放下一个分块。',
      '**双缓冲**（Double Buffer）为它提供了空间：偶数分块使用缓冲区的一半，奇数分块使用另一半，所以也叫乒乓缓冲。两半各自需要一套同步标志，因此标志带有编号，即**事件 ID**。',
    ],
    question: '改用两块缓冲区后能快多少？',
    choices: ['几乎不变', '大约两倍', '三倍或更多'],
    explanation:
      '速度会是原来的 {speedup} 倍。流水本身并没有变快，减少的是空闲时间。只有一块缓冲区时，连最忙的 MTE2 也只有 {start.MTE2} 的时间在工作。看看它那一行里的空隙。',
    exercise: '把缓冲区扩大一倍，让各个分块轮流使用它的两半，使各条流水相互重叠，并达到下面的时间目标。',
    hint: '把缓冲区改为 `2 * TILE`，令 `half` 等于 `i & 1`。事件 1 也需要在循环前置位、在循环后等待。',
    conclusion:
      '现在 MTE2 有 {attempt.MTE2} 的时间在工作。点击**对比**可以同时查看两条时间线。分析真实的核函数时，首先就看这一点：各条流水是在轮流工作，还是相互重叠。',
  },
} satisfies Lesson;
