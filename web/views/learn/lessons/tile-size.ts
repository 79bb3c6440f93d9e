import { band, type Lesson, speedUp } from '../lesson';
import program from './tile-size.txt';

export default {
  id: 'tile-size',
  program,
  fileName: 'tile-size.s',
  rules: ['small-transfers', 'short-bursts', 'buffer-overflow'],
  rightChoice: (runs) => band(speedUp(runs), [1.2, 3]),
  vendor: {
    language: 'Ascend C',
    code: `\
// On the host, in the tiling function:
uint64_t ubBytes;
platform.GetCoreMemSize(
    platform_ascendc::CoreMemType::UB,
    ubBytes);
// Two buffers, in whole 32-byte blocks
uint32_t tileBytes = ubBytes / 2 / 32 * 32;
tiling.set_count(tileBytes / sizeof(float));`,
  },
  en: {
    title: 'Tile size',
    summary: 'Large enough to hide latency, small enough to fit.',
    paragraphs: [
      'A copy pays twice: a fixed **latency** before its first byte arrives, and then a time for each byte. A small tile pays the whole latency for very little data.',
      'Large tiles have a price too. Both halves must fit into the {UB} of UB, and nothing overlaps with the first copy in or the last copy out. Choosing the size is called **tiling**.',
      'This program is double buffered, and reads {start.read} in very small tiles.',
    ],
    question: 'The bytes stay the same. How much can a larger tile gain?',
    choices: ['Almost nothing', 'Up to three times', 'More than three times'],
    explanation:
      'A good size is {speedup} times as fast. MTE2 looks busy, for {start.MTE2} of the time, but spends most of that waiting for global memory to answer. A busy pipe is not always an efficient one.',
    exercise:
      'Change `COUNT` to meet the time target below. Try a size that is too large as well, and see what the findings say.',
    hint: 'Keep doubling it. `COUNT` must divide `TOTAL`, or the last elements are never computed; real kernels handle such a tail separately.',
    conclusion:
      'It now takes {attempt.cycles} cycles in place of {start.cycles}. Each doubling gains less than the one before, until UB runs out. Real kernels share UB among several tensors; the Tiling page works out what fits.',
  },
  zh: {
    title: '分块大小',
    summary: '大到足以掩盖时延，小到能放进缓冲区。',
    paragraphs: [
      '一次搬运的开销有两部分：第一个字节到达之前的固定**时延**，以及随字节数增长的传输时间。分块太小，就是为很少的数据付出完整的时延。',
      '分块太大也有代价：两半缓冲区都要放进 {UB} 的 UB，而且第一次搬入和最后一次搬出无法与其他工作重叠。选择分块大小的过程称为 **Tiling**（数据切分）。',
      '这个程序已经使用了双缓冲，它以很小的分块读取 {start.read} 数据。',
    ],
    question: '总字节数不变，增大分块能带来多少收益？',
    choices: ['几乎没有', '三倍以内', '超过三倍'],
    explanation:
      '合适的大小能让速度达到原来的 {speedup} 倍。MTE2 看上去很忙，占了 {start.MTE2} 的时间，其实大部分是在等待全局内存响应。流水忙碌，不等于效率高。',
    exercise: '修改 `COUNT` 以达到下面的时间目标。也试一试过大的值，看看诊断会怎么说。',
    hint: '不断把它翻倍。`COUNT` 必须能整除 `TOTAL`，否则最后一些元素不会被计算；真实的核函数会单独处理这样的尾块。',
    conclusion:
      '用时从 {start.cycles} 个周期降到了 {attempt.cycles} 个周期。每翻一倍，收益都比上一次小，最后 UB 就放不下了。真实的核函数里有多个张量共用 UB，可以用 Tiling 页面算出能放下多少。',
  },
} satisfies Lesson;
