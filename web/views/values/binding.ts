// Which buffer a tensor file is for, as far as its name tells.
export interface Port {
  name: string;
  isRead: boolean;
  isWritten: boolean;
}

export type Side = 'inputs' | 'expect';

export interface Binding {
  side: Side;
  name: string;
  path: string;
}

const SAYS_EXPECTED = /^(golden|expect|expected|ref|reference|output|out)$/;
const SAYS_INPUT = /^(input|in)$/;

/** Raw bytes are taken for a tensor only under the names that the vendor's templates give them. */
export const isTensorName = (path: string): boolean =>
  /^[^/]*\.npy$|^(input|output|golden|expected)[^/]*\.bin$/i.test(path) && !/tiling/i.test(path);

function bindingOf(path: string, ports: readonly Port[]): Binding | undefined {
  const stem = path.replace(/\.[^.]*$/, '').toLowerCase();
  const words = stem.split(/[\s._-]+/);
  const rest = words.filter((word) => !SAYS_EXPECTED.test(word) && !SAYS_INPUT.test(word)).join('_');
  const named = (wanted: string): Port | undefined => ports.find(({ name }) => name.toLowerCase() === wanted);
  const said = named(stem) ? [] : words;
  const isExpected = said.some((word) => SAYS_EXPECTED.test(word));
  const isInput = !isExpected && said.some((word) => SAYS_INPUT.test(word));
  const fitting = ports.filter((port) => (isExpected ? port.isWritten : port.isRead));
  const port = named(stem) ?? named(rest) ?? (rest === '' && fitting.length === 1 ? fitting[0] : undefined);
  if (!port) return undefined;
  const side = isExpected || (!isInput && port.isWritten && !port.isRead) ? 'expect' : 'inputs';
  return { side, name: port.name, path };
}

/** Of two for one buffer, the later holds. The templates' `output_z.bin` gives way to their `golden.bin`. */
export function bindingsOf(paths: readonly string[], ports: readonly Port[]): Binding[] {
  const ordered = [...paths].sort((a, b) => Number(/^output/i.test(b)) - Number(/^output/i.test(a)));
  const all = ordered.flatMap((path) => bindingOf(path, ports) ?? []);
  return [...new Map(all.map((binding) => [`${binding.side}/${binding.name}`, binding])).values()];
}
