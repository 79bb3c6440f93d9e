// PyPTO's files could each be opened alone, so a drop of one would replace what is open. It joins instead if
// the engine finds a use for the old and the new together.
import { analyseIn, analysis, closeAnalysis, engine, type InputFile, isRefusal, openFiles } from '../../kit';

const TRIAL = 'tasks.trial';

export async function joinRun(added: readonly InputFile[]): Promise<boolean> {
  const open = analysis.peek();
  const isOpen = (path: string): boolean => open?.files.some((file) => file.path === path) ?? false;
  if (!open?.report.tasks || added.some(({ path }) => isOpen(path))) return false;
  const files = [...open.files, ...added];
  const setup = { ...open.setup, subject: undefined, leaf: undefined };
  try {
    const { problems, subjects } = await engine.inspect(added);
    if (problems.length > 0 || !subjects.some(({ kind }) => kind === 'tasks')) return false;
    const used = (await analyseIn(TRIAL, { files, setup })).report.tasks?.files ?? [];
    const isNew = (path: string): boolean =>
      added.some((file) => path === file.path || path.startsWith(`${file.path}/`));
    return used.includes(open.report.subject.file) && used.some(isNew) && (await openFiles(files, setup));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return false; // the ordinary drop then meets the same fault, and reports it
  } finally {
    closeAnalysis(TRIAL);
  }
}
