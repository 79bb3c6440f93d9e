// Giving tensors to the active kernel, by a drop or in the panel.
import { editSetup, engine, type FileTaker, type InputFile, notice, notify, report, type Report } from '../../kit';
import { type Setup, showError, showPanel, t } from '../../kit';
import type { LaunchAnswer } from '../launch/types';
import { bindingsOf, isTensorName, type Port, type Side } from './binding';

type Data = NonNullable<Setup['data']>;
export type Given = NonNullable<Data['inputs']>[string];

const OTHER_FORMAT = /^[^/]*\.(npz|pt|pth|pkl|safetensors)$/i;

export const takesTensors = ({ subject, host, run }: Report): boolean =>
  subject.kind === 'kernel' && (!!host || run?.blocks !== undefined);

export function portsOf({ host }: Report, launch: LaunchAnswer | undefined): Port[] {
  if (!host)
    return (launch?.buffers ?? [])
      .filter(({ is_tiling }) => !is_tiling)
      .map(({ name, role, read, written }) => ({
        name,
        isRead: role ? role.startsWith('in') : read || !written,
        isWritten: role ? role.includes('out') : written,
      }));
  const [inputs, outputs] = [host.inputs, host.outputs].map((ports) => ports.map(({ name }) => name));
  return [...new Set([...inputs, ...outputs])].map((name) => ({
    name,
    isRead: inputs.includes(name),
    isWritten: outputs.includes(name),
  }));
}

/** Undefined takes it back. With no tensor left, no values are computed. */
export function withGiven(data: Data | undefined, side: Side, name: string, given?: Given): Data | undefined {
  const others = Object.entries(data?.[side] ?? {}).filter(([other]) => other !== name);
  const next: Data = { ...data, [side]: Object.fromEntries(given ? [...others, [name, given]] : others) };
  return Object.keys({ ...next.inputs, ...next.expect }).length > 0 ? next : undefined;
}

/** Those whose names match no buffer are kept, to be chosen in the panel. */
export async function giveTensors(tensors: readonly InputFile[]): Promise<boolean> {
  const shown = report.peek();
  if (!shown || !takesTensors(shown)) {
    notify(
      t('{path} is a tensor. Open its kernel first, or drop the two together.', { path: tensors[0].path }),
      'error',
    );
    return false;
  }
  try {
    const launch = shown.host ? undefined : await engine.request<LaunchAnswer>({ query: 'launch' });
    const paths = tensors.map(({ path }) => path);
    const bindings = bindingsOf(paths, portsOf(shown, launch));
    const bind = ({ data }: Setup): Setup => ({
      data: bindings.reduce((sum, { side, name, path }) => withGiven(sum, side, name, path), data),
    });
    await editSetup(bind, tensors);
    showPanel('values');
    const left = paths.filter((path) => !bindings.some((binding) => binding.path === path));
    if (left.length > 0) notify(t('Choose in Values which buffer takes {paths}.', { paths: left.join(', ') }));
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

export const takeTensors: FileTaker = async (files, next) => {
  const tensors = files.filter(({ path }) => isTensorName(path));
  const refused = files.find(({ path }) => OTHER_FORMAT.test(path));
  const others = files.filter((file) => !tensors.includes(file) && !OTHER_FORMAT.test(file.path));
  if (others.length === files.length) return next(files);
  notice.value = undefined;
  if (others.length > 0 && !(await next(others))) return false;
  const areGiven = tensors.length > 0 && (await giveTensors(tensors));
  if (refused)
    notify(
      t('{path} is not read. Save each tensor with numpy.save, or as raw bytes.', { path: refused.path }),
      'error',
    );
  return areGiven || others.length > 0;
};
