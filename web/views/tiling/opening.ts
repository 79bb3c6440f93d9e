// A saved plan that is dropped opens beside the user's own.
import { engine, type FileTaker, type InputFile, openPage, readText } from '../../kit';
import type { Plan } from './types';

const MAX_PLAN_BYTES = 2 ** 20;
const PLAN_KEY = /"(buffers|calls|variables)"\s*:\s*[[{]/;

/** The engine reads the file, so that it means here what it means to the command line. */
export async function readPlan(file: InputFile): Promise<Plan & { chip: string }> {
  const request = { query: 'buffer_plan', name: file.path, plan: await readText(file) };
  return (await engine.request<{ plan: Plan & { chip: string } }>(request)).plan;
}

async function isPlan(file: InputFile): Promise<boolean> {
  if (file.path.includes('/') || file.bytes.length > MAX_PLAN_BYTES) return false;
  const text = await readText(file);
  if (!text.trimStart().startsWith('{') || !PLAN_KEY.test(text)) return false;
  return (await engine.inspect([file])).files[0]?.kind === 'unknown';
}

export const takePlans: FileTaker = async (files, next) => {
  const others: InputFile[] = [];
  const plans: InputFile[] = [];
  for (const file of files) ((await isPlan(file)) ? plans : others).push(file);
  let isTaken = others.length === 0 || (await next(others));
  for (const file of plans) {
    const { chip, ...plan } = await readPlan(file);
    isTaken = await openPage('tiling', { 'tiling.chip': chip, 'tiling.plan': plan }, file.path);
  }
  return isTaken;
};
