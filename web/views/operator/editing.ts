// Changing the setup's `shapes`. What the tiling function refuses is kept, and is sent again with the next change,
// so that inputs which must agree can be changed one after the other.
import { effect, signal } from '@preact/signals';
import { active, editSetup, isRefusal, messageOf, type Setup, setup, showError } from '../../kit';
import type { AttributeValue, GivenPort, GivenShapes, GivenTensor, Port, Side } from './types';

interface Typed {
  shapes?: GivenShapes;
  /** The group of a profile's launches that the tensors are from. */
  launch_group?: Setup['launch_group'];
}

interface Refused extends Typed {
  message: string;
  /** The row that was changed last. */
  place?: string;
  /** The accepted shapes, over which these were typed. */
  over?: GivenShapes;
}

const refusedByDocument = signal<Readonly<Record<number, Refused | undefined>>>({});

function keep(id: number, refused: Refused | undefined): void {
  if (refused !== refusedByDocument.peek()[id])
    refusedByDocument.value = { ...refusedByDocument.peek(), [id]: refused };
}

export const refused = (): Refused | undefined => active.value && refusedByDocument.value[active.value.id];
export const dropRefused = (): void => keep(active.peek()!.id, undefined);

/** Undo, or a launch that is dropped, puts other shapes in their place. */
export function dropOutdatedRefusals(): void {
  effect(() => void (refused() && refused()?.over !== active.value?.build.setup.shapes && dropRefused()));
}

/** What the boxes show. */
export const typedShapes = (): GivenShapes => (refused() ?? (setup.value as Typed)).shapes ?? {};

async function changeTyped(change: (before: Typed) => Typed, place?: string): Promise<void> {
  const id = active.peek()!.id;
  let tried: Omit<Refused, 'message'> = {};
  try {
    await editSetup((before) => {
      const { shapes, launch_group } = change(refusedByDocument.peek()[id] ?? (before as Typed));
      tried = { shapes, launch_group, place, over: (before as Typed).shapes };
      return { shapes, launch_group } as Setup;
    });
    keep(id, undefined);
  } catch (error) {
    if (isRefusal(error)) keep(id, { ...tried, message: messageOf(error) });
    else showError(error);
  }
}

export const takeBackAll = (): Promise<void> => changeTyped(() => ({}));

/** A profile has no attributes, so those stay. */
export const takeProfiled = (tensors: GivenShapes, group: number): Promise<void> =>
  changeTyped(({ shapes }) => ({ shapes: pruned({ ...tensors, attrs: shapes?.attrs }), launch_group: group }));

/** Undefined if no member is left. */
function pruned<Members extends object>(members: Members): Members | undefined {
  const entries = Object.entries(members).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as Members) : undefined;
}

/** A port may be called "constructor". */
export const entryOf = <Value>(entries: Record<string, Value> | undefined, name: string): Value | undefined =>
  entries && Object.hasOwn(entries, name) ? entries[name] : undefined;

export const placeOf = (part: keyof GivenShapes, name: string): string => `${part}/${name}`;

function changeEntry(part: keyof GivenShapes, name: string, next: (before: GivenShapes) => unknown): Promise<void> {
  const change = ({ shapes = {}, launch_group: group }: Typed): Typed => {
    // A profile's outputs are those of its own inputs.
    const outputs = part === 'inputs' && group ? undefined : shapes.outputs;
    return {
      shapes: pruned({ ...shapes, outputs, [part]: pruned({ ...shapes[part], [name]: next(shapes) }) }),
      launch_group: part === 'attrs' ? group : undefined,
    };
  };
  return changeTyped(change, placeOf(part, name));
}

export const setAttribute = (name: string, value: AttributeValue | undefined): Promise<void> =>
  changeEntry('attrs', name, () => value);

/** What is typed for each of the port's tensors. A list replaces a launch file's whole, so it starts from that. */
export function typedTensors(shapes: GivenShapes, side: Side, port: Port): GivenTensor[] {
  const given = entryOf(shapes[side], port.name);
  if (given !== undefined) return given === null ? [] : [given].flat();
  return port.tensors.map(({ source, dtype, shape, format, values }) =>
    port.presence === 'dynamic' && source === 'given' ? { dtype, shape, format, values } : {},
  );
}

function asGiven({ presence }: Port, tensors: GivenTensor[]): GivenPort | undefined {
  if (presence === 'dynamic') return tensors;
  return presence === 'optional' ? (tensors[0] ?? null) : pruned(tensors[0]);
}

export const changeTensors = (
  side: Side,
  port: Port,
  change: (before: GivenTensor[]) => GivenTensor[],
): Promise<void> => changeEntry(side, port.name, (before) => asGiven(port, change(typedTensors(before, side, port))));

/** Undefined takes a member back. */
export const changeTensor = (side: Side, port: Port, index: number, changes: GivenTensor): Promise<void> =>
  changeTensors(side, port, (before) =>
    before.map((tensor, at) => (at === index ? (pruned({ ...tensor, ...changes }) ?? {}) : tensor)),
  );

function withoutDtypes(ports: Record<string, GivenPort> | undefined): Record<string, GivenPort> | undefined {
  const untyped = (tensor: GivenTensor): GivenTensor => pruned({ ...tensor, dtype: undefined }) ?? {};
  const entries = Object.entries(ports ?? {}).map(([name, port]): [string, GivenPort] => [
    name,
    Array.isArray(port) ? port.map(untyped) : port && untyped(port),
  ]);
  return pruned(Object.fromEntries(entries));
}

/** If the types that were chosen earlier do not go with this one, they follow it instead. */
export async function chooseDtype(side: Side, port: Port, index: number, dtype: string): Promise<void> {
  await changeTensor(side, port, index, { dtype });
  const now = refused();
  if (!now) return;
  const { inputs, outputs, attrs } = now.shapes ?? {};
  const shapes = { inputs: withoutDtypes(inputs), outputs: withoutDtypes(outputs), attrs };
  const id = active.peek()!.id;
  keep(id, { ...now, shapes });
  await changeTensor(side, port, index, { dtype });
  if (refusedByDocument.peek()[id]) keep(id, now);
}
