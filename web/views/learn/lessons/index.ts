import type { Lesson } from '../lesson';
import cube from './cube';
import cubeAndVector from './cube-and-vector';
import deadlock from './deadlock';
import doubleBuffering from './double-buffering';
import flags from './flags';
import pipes from './pipes';
import taskGraphs from './task-graphs';
import tileSize from './tile-size';

export const LESSONS: readonly Lesson[] = [
  pipes,
  flags,
  deadlock,
  doubleBuffering,
  tileSize,
  cube,
  cubeAndVector,
  taskGraphs,
];
