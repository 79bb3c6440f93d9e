// What the engine takes for each number of a setup or a plan, so that a box can say so. ranges.test.mjs checks each against it.
import type { NumberRange } from './typed-number';

export const RANGES = {
  blocks: { min: 1, max: 65_535 },
  matmulSize: { min: 1, max: 2 ** 24 },
  mhz: { min: 1, max: 100_000, step: 'any' },
  busyCores: { min: 0, max: 1000, step: 'any' },
  taskCores: { min: 1, max: 1024 },
  schedulers: { min: 1, max: 64 },
  overheadCycles: { min: 0, max: 1e9 },
  mergeThreshold: { min: 1, max: 2e6 },
  stream: { min: 0, max: 2 ** 32 - 1 },
  microseconds: { min: 0, max: 1e7, step: 'any' },
  tileSize: { min: 1, max: 2 ** 24 },
  queueDepth: { min: 1, max: 64 },
} satisfies Record<string, NumberRange>;
