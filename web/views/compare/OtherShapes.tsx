// Two builds of an operator may differ in the shapes that are assumed for them, or in their launches.
import type { JSX } from 'preact';
import { active, Button, compareWith, engine, isOtherBuild, Notice, type Report, type Setup } from '../../kit';
import { shapeText, showError, t, withShapesOf } from '../../kit';
import type { GivenPort, OperatorAnswer, Port } from '../operator/types';

export const inputsText = ({ host }: Report): string | undefined =>
  host?.inputs.map(({ dtype, shape = [] }) => `${dtype}:${shapeText(shape.map(Number))}`).join(' ');

function asItIs({ presence, tensors }: Port): GivenPort {
  const given = tensors.map(({ dtype, shape, format, values }) => ({ dtype, shape, format, values }));
  return presence === 'dynamic' ? given : (given[0] ?? null);
}

async function giveSameShapes(): Promise<void> {
  const answer = await engine.request<OperatorAnswer>({ query: 'operator' });
  const { build, baseline } = active.peek()!;
  const inputs = Object.fromEntries(answer.inputs.map((port) => [port.name, asItIs(port)]));
  const shapes = { ...build.setup.shapes, inputs } as Setup['shapes'];
  await compareWith(withShapesOf(baseline!, { ...build, setup: { ...build.setup, shapes } }));
}

export function OtherShapes({ old, report }: { old: Report; report: Report }): JSX.Element | null {
  const { build, baseline } = active.value!;
  if (!baseline || !isOtherBuild(baseline, build) || inputsText(old) === inputsText(report)) return null;
  return (
    <Notice tone="warning">
      {t('The old build has other inputs: {inputs}.', { inputs: inputsText(old) ?? '' })}{' '}
      <Button kind="link" onClick={() => giveSameShapes().catch(showError)}>
        {t('Give it the same shapes')}
      </Button>
    </Notice>
  );
}
