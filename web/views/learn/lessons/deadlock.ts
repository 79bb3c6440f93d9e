import { type Lesson } from '../lesson';
import program from './deadlock.txt';

export default {
  id: 'deadlock',
  program,
  fileName: 'deadlock.s',
  goal: { limit_time: false },
  rules: ['deadlock', 'flag-left-set'],
  rightChoice: ({ start }) =>
    start.run?.outcome === 'ends' ? 2 : start.schedules[0].pipes.some(({ name }) => name === 'MTE2') ? 1 : 0,
  vendor: {
    language: 'Ascend C',
    code: `\
SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
for (int i = 0; i < 4; i++) {
  WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
  // copy in, compute, copy out
  SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
}
WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);

// With a TQue, AllocTensor waits for a
// buffer and FreeTensor hands it back.`,
  },
  en: {
    title: 'Deadlock',
    summary: 'A wait whose set can never come.',
    paragraphs: [
      'Real tensors are far larger than UB, so a buffer must be used again. That brings a new danger: the next tile must not be copied in until the last one has been copied out.',
      'So a flag also runs **backwards**, from MTE3 to MTE2. Forward flags say "the data is ready"; this one says "the buffer is free". Here every `wait_flag` in the loop has a matching `set_flag`.',
    ],
    question: 'How many of the four tiles are copied in?',
    choices: ['None', 'Some, and then it hangs', 'All four'],
    explanation:
      'Every flag starts lowered. MTE2 waits for MTE3, which waits for VECTOR, which waits for MTE2: a **deadlock**. Press **Play** and watch the queues fill behind the three waits. On a board, all you would see is a timeout.',
    exercise: 'Make it end, with no race, and with no flag left raised for the next kernel to trip over.',
    hint: 'The buffer is free before the first tile, but nobody has said so. Set that flag once before the loop. Then count the sets and the waits.',
    conclusion:
      'Hand-synchronised kernels usually set the backward flag once before the loop, and wait for it once after. Just deleting it would also have ended the hang, but with a race in its place.',
  },
  zh: {
    title: '死锁',
    summary: '等待一个永远不会到来的置位。',
    paragraphs: [
      '真实的张量远大于 UB，缓冲区必须反复使用。这带来了新的风险：上一个分块搬出之前，下一个分块不能搬入。',
      '因此还需要一个**反向**的同步标志，从 MTE3 指向 MTE2。正向标志表示“数据已就绪”，反向标志表示“缓冲区已空闲”。在这个程序的循环里，每个 `wait_flag` 都有对应的 `set_flag`。',
    ],
    question: '四个分块中有几个会被搬入？',
    choices: ['一个也没有', '搬入一部分后卡死', '四个全部'],
    explanation:
      '所有标志起初都是清零的。MTE2 等 MTE3，MTE3 等 VECTOR，VECTOR 又在等 MTE2，这就是**死锁**。点击**播放**，看指令如何堆积在这三个等待的后面。在真实板卡上，你只会看到一次超时。',
    exercise: '让程序正常结束：不能有数据竞争，也不能留下已置位的标志去干扰下一个核函数。',
    hint: '第一个分块到来之前，缓冲区本来就是空闲的，只是没有人发出通知。在循环之前先置位一次，再数一数置位和等待的次数。',
    conclusion:
      '手动同步的核函数通常在循环前对反向标志置位一次，在循环后再等待一次。只是删掉它也能消除死锁，但换来的是数据竞争。',
  },
} satisfies Lesson;
