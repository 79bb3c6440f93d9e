// From the lines that the runtime logs for a failed AI Core to the instruction. With no kernel open, the log
// alone still gives the kernel's name, the cause and the offset.
import { signal } from '@preact/signals';
import { active, activeTab, documentOfKernel, engine, type FileTaker, notify, onPagePaste, readText } from '../../kit';
import { type Report, report, route, select, showDocument, showError, t } from '../../kit';
import { baseName, type LocatedError } from './types';

const ERROR_LINE = /pc\s+start|fixedPCOffset|symbol=\S+\+0x/i;
const LOG_NAME = /^[^/]*\.(log|txt|out)$/i;
/** A text field with more than this stalls the page. */
const MAX_DRAFT_LENGTH = 1_000_000;

export const isAsking = signal(false);
export const draft = signal('');
/** What the dialog shows below the log. */
export const answer = signal<LocatedError | undefined>(undefined);

export const isKernel = (open: Report | undefined): boolean => open?.subject.kind === 'kernel';
export const showsKernel = (): boolean => route.value === '' && isKernel(report.value);

function describe(found: LocatedError): string {
  const frame = found.frames.find((candidate) => candidate.is_charged);
  const place = `${found.function}+${found.offset}`;
  const heading = frame
    ? t('The error is at {place}, from line {line} of {file}.', { place, line: frame.line, file: baseName(frame.path) })
    : t('The error is at {place}.', { place });
  const more = found.others.length > 0 && t('The log has other errors too. "Find an error" lists them.');
  return [heading, found.cause, found.reported_by, found.method, ...found.doubts, more].filter(Boolean).join('\n');
}

function goToInstruction(found: LocatedError): void {
  select({ address: found.address });
  if (activeTab.peek() !== 'source' || found.frames.length === 0) activeTab.value = 'code';
  notify(describe(found), found.doubts.length > 0 ? 'warning' : 'info');
}

// A log may have errors of several kernels. The active one's come first, then those of any that is open.
async function showFailedKernel(text: string, name: string | undefined): Promise<void> {
  const logged = await engine.request<LocatedError>({ query: 'locate_error', text, name, files: [] });
  const documents = [logged, ...logged.others].flatMap(({ kernel }) => (kernel && documentOfKernel(kernel)) || []);
  const failed = documents.find(({ id }) => id === active.peek()?.id) ?? documents.at(0);
  if (failed) await showDocument(failed.id);
}

export async function locateError(text: string, name?: string): Promise<void> {
  await showFailedKernel(text, name);
  const hasKernel = showsKernel();
  const found = await engine.request<LocatedError>({
    query: 'locate_error',
    text,
    name,
    ...(!hasKernel && { files: [] }),
  });
  draft.value = text.length <= MAX_DRAFT_LENGTH ? text : '';
  answer.value = found;
  isAsking.value = !hasKernel;
  if (hasKernel) goToInstruction(found);
}

/** An error line pasted anywhere but into a field needs no asking. */
export function watchPastes(): void {
  onPagePaste((text) => {
    if (ERROR_LINE.test(text)) locateError(text).catch(showError);
  });
}

/** A log that is dropped, alone or with its kernel. One deep in a build folder is not what was meant. */
export const takeErrorLog: FileTaker = async (files, next) => {
  for (const log of files.filter(({ path }) => LOG_NAME.test(path))) {
    const text = await readText(log);
    if (!ERROR_LINE.test(text)) continue;
    const others = files.filter((file) => file !== log);
    if (others.length === 0 || (await next(others))) await locateError(text, log.path).catch(showError);
    return true;
  }
  return next(files);
};

/** An answer is about the kernel that was open. */
export function forgetAnswers(): void {
  report.subscribe(() => (answer.value = undefined));
}
