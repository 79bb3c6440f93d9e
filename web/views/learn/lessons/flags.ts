import { type Lesson, speedUp } from '../lesson';
import program from './flags.txt';

export default {
  id: 'flags',
  program,
  fileName: 'flags.s',
  rules: ['race', 'missing-barrier', 'flag-reused'],
  rightChoice: (runs) => (runs.start.run?.outcome !== 'ends' ? 1 : speedUp(runs) < 1 ? 2 : 0),
  vendor: {
    language: 'Ascend C',
    code: `\
DataCopy(tile, xGm[i * COUNT], COUNT);
SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
Exp(tile, tile, COUNT);
SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
DataCopy(yGm[i * COUNT], tile, COUNT);

// A TQue does this for you:
inQueue.EnQue(tile);           // set
tile = inQueue.DeQue<float>(); // wait`,
  },
  en: {
    title: 'Flags, and the race without them',
    summary: 'How one pipe tells another that the data is ready.',
    paragraphs: [
      'A pipe takes its own queue in order, but knows nothing of the other pipes. That one line stands below another does not mean that it runs later.',
      'A **flag** joins two pipes. `set_flag MTE2, VECTOR` queues in MTE2, and raises the flag once all before it there has finished. `wait_flag MTE2, VECTOR` queues in VECTOR, holds up that queue until the flag is raised, and lowers it again. Everything else carries on.',
      'This program has no barriers and no flags at all.',
    ],
    question: 'What happens when it runs?',
    choices: ['The hardware waits for the data by itself', 'It hangs', 'It ends early, with wrong results'],
    explanation:
      'It ends after {start.cycles} cycles, while a correct one needs {solution.cycles}. In the timeline, VECTOR starts long before the first tile has arrived, so it computes on whatever UB held. This is a **race**, and a real chip reports no error.',
    exercise:
      'Add flags so that no step starts before its data is ready. Barriers would be correct too, but too slow for the time target below.',
    hint: 'Data changes hands twice: from MTE2 to VECTOR, and from VECTOR to MTE3. Each needs a `set_flag` after the producer and a `wait_flag` before the consumer.',
    conclusion:
      'Each pipe now waits only for what it needs, and MTE2 runs ahead. Step by **event** to see a flag rise and fall. From here on, `sync A, B` stands for a set followed by its wait.',
  },
  zh: {
    title: '同步标志与数据竞争',
    summary: '一条流水如何通知另一条：数据准备好了。',
    paragraphs: [
      '每条流水按顺序处理自己的队列，却对其他流水一无所知。一条语句写在后面，并不代表它执行得更晚。',
      '**同步标志**把两条流水联系起来。`set_flag MTE2, VECTOR` 进入 MTE2 的队列，等排在它前面的指令全部完成后置位。`wait_flag MTE2, VECTOR` 进入 VECTOR 的队列，阻塞该队列直到标志置位，然后把标志清零。其余流水照常运行。',
      '这个程序既没有屏障，也没有任何同步标志。',
    ],
    question: '运行时会发生什么？',
    choices: ['硬件会自动等待数据', '程序卡死', '提前结束，但结果错误'],
    explanation:
      '它在 {start.cycles} 个周期后就结束了，而正确的程序需要 {solution.cycles} 个周期。从时间线上看，第一个分块还远没有搬入，VECTOR 就开始了，算的是 UB 里残留的内容。这就是**数据竞争**，真实芯片不会为此报错。',
    exercise: '加入同步标志，让每个步骤都等到数据就绪后再开始。用屏障也能保证正确，但达不到下面的时间目标。',
    hint: '数据交接了两次：从 MTE2 到 VECTOR，再从 VECTOR 到 MTE3。每次都要在生产者之后写 `set_flag`，在消费者之前写 `wait_flag`。',
    conclusion:
      '现在每条流水只等待自己需要的数据，MTE2 可以一路领先。按**事件**单步执行，可以看到标志的置位和清零。后面的课程用 `sync A, B` 表示一次置位紧跟一次等待。',
  },
} satisfies Lesson;
