// A tiling header that is dropped names the fields of the active kernel, as one that is pasted does.
import { active, engine, fileName, type InputFile, isRefusal, notice, notify, readText, report, t } from '../../kit';
import type { FileTaker } from '../../kit';
import { edit, editsOf } from './editing';
import type { LaunchAnswer } from './types';

const LOOSE_HEADER = /^[^/]*\.(h|hh|hpp|hxx)$/i;

/** Each starts with a line that names it, by which the engine finds the includes (docs/tiling-structs.md). */
export async function joined(headers: readonly InputFile[]): Promise<string> {
  const texts = await Promise.all(headers.map(readText));
  return headers.map(({ path }, index) => `#line 1 "${fileName(path)}"\n${texts[index]}\n`).join('');
}

async function hasStruct(text: string): Promise<boolean> {
  try {
    return (await engine.request<{ structs: string[] }>({ query: 'tiling_structs', text })).structs.length > 0;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return /TILING_DATA_DEF/.test(text); // applying it then names the fault
  }
}

async function takesTiling(): Promise<boolean> {
  if (report.peek()?.subject.kind !== 'kernel' || report.peek()?.run?.blocks === undefined) return false;
  return Boolean((await engine.request<LaunchAnswer>({ query: 'launch' })).takes_tiling);
}

async function apply(struct: string, path: string): Promise<void> {
  const said = notice.peek();
  const refusal = await edit({ struct, struct_type: undefined, struct_name: undefined });
  if (refusal) notify(refusal, 'error');
  else if (said) notice.value = said;
  else notify(t('{path} now names the fields of the tiling data.', { path }));
}

export const takeHeaders: FileTaker = async (files, next) => {
  const headers = files.filter(({ path }) => LOOSE_HEADER.test(path));
  const text = await joined(headers);
  if (headers.length === 0 || !(await hasStruct(text))) return next(files);
  // Those that are told for source also go with the document, for its heat map.
  const { files: entries } = await engine.inspect(headers);
  const others = files.filter(({ path }) => !entries.some((entry) => entry.path === path && entry.kind === 'unknown'));
  if (others.length > 0 && !(await next(others))) return false;
  const { path } = headers[0];
  if (!(await takesTiling())) {
    if (others.length === 0)
      notify(t('{path} holds a struct, but no kernel that takes tiling data is in view.', { path }), 'error');
    return others.length > 0;
  }
  // Among other files, a header with some struct may be there only as source.
  const isMeant =
    headers.length === files.length || (/tiling/i.test(text) && !editsOf(active.peek()!.build.setup).struct);
  const offer = { label: t('Name the fields from {path}', { path }), run: () => apply(text, path) };
  const said = notice.peek();
  if (isMeant) await apply(text, path);
  else notify(said?.text ?? t('{path} holds a struct.', { path }), said?.tone, [...(said?.choices ?? []), offer]);
  return true;
};
