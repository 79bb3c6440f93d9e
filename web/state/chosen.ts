import type { InputFile } from '../engine/messages';
import { type ChosenFile, readFiles, withoutTensors } from '../lib/files';
import { engine } from './analysis';
import { addProblems, notice } from './notices';

const isUnknown = async (start: InputFile): Promise<boolean> =>
  (await engine.inspect([start])).files[0]?.kind === 'unknown';

/** Reads the files and hands them over. Those of a folder that cannot be read are named afterwards. */
export async function takeChosen(chosen: ChosenFile[], take: (files: InputFile[]) => unknown): Promise<void> {
  const { files, problems } = await readFiles(await withoutTensors(chosen, isUnknown));
  if (files.length > 0 || problems.length === 0) await take(files);
  else notice.value = undefined;
  addProblems(problems, files.length > 0 ? 'warning' : 'error');
}
