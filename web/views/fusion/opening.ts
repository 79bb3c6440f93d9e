// From the page of options to a fused kernel's document, and from a dropped file of options to that page.
import { active, changeSetup, engine, type FileTaker, filesOfOpenKernels, listFiles, navigate } from '../../kit';
import { type Build, nameOf, openFiles, openPage, readText, type Setup, showDocument, workspace } from '../../kit';
import { fusionSetup } from './state';

const isFused = ({ build }: { build: Build }): boolean => build.subject.kind === 'fusion';
const openKernels = (): Build['subject'][] =>
  workspace.value.documents.map(({ build }) => build.subject).filter(({ kind }) => kind === 'kernel');

export const openKernelNames = (): string[] => openKernels().map(nameOf).filter(Boolean);

export const canFuse = (): boolean =>
  workspace.value.documents.some(isFused) || new Set(openKernels().map(({ file }) => file)).size > 1;

/** For the active document if that is a fused kernel; else the latest that is; else the open kernels, fused. */
export async function drawQueues(options: Setup['fusion']): Promise<void> {
  const fused = [...workspace.peek().documents, ...(active.peek() ? [active.peek()!] : [])].filter(isFused).at(-1);
  if (fused) {
    if (fused !== active.peek() && !(await showDocument(fused.id))) return;
    if (await changeSetup({ fusion: { ...fusionSetup(), ...options } })) navigate('');
    return;
  }
  const files = filesOfOpenKernels();
  const subject = (await listFiles(files)).builds.find((build) => isFused({ build }))?.subject.id;
  await openFiles(files, { subject, fusion: options });
}

export const takeOptions: FileTaker = async (files, next) => {
  const document = active.peek();
  if (files.length !== 1 || (document && isFused(document))) return next(files);
  if ((await engine.inspect(files)).files[0]?.kind !== 'fusion-options') return next(files);
  return openPage('superkernel', { 'superkernel.options': { options: await readText(files[0]) } }, files[0].path);
};
