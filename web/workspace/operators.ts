// Two builds of one operator are compared on the same shapes.
import { holderOf, nameOf } from './builds';
import type { Build } from './types';

const isSameOperator = ({ subject: a }: Build, { subject: b }: Build): boolean =>
  Boolean(a.is_operator && b.is_operator) && nameOf(a) === nameOf(b);

export const isOtherBuild = (a: Build, b: Build): boolean => isSameOperator(a, b) && holderOf(a) !== holderOf(b);

export function withShapesOf(old: Build, now: Build): Build {
  const { launch, launch_name, shapes } = now.setup;
  return { ...old, launch: now.launch, setup: { ...old.setup, launch, launch_name, shapes, launch_group: undefined } };
}

function haveSameShapes(a: Build, b: Build): boolean {
  const givenTo = ({ setup }: Build): string => JSON.stringify([setup.launch, setup.shapes]);
  return a.launch[0] === b.launch[0] && givenTo(a) === givenTo(b);
}

/** Another build or chip follows a change of shapes. A result that was kept to see what they change does not. */
export function followsShapes(baseline: Build, build: Build): boolean {
  const isOtherChip = isSameOperator(baseline, build) && baseline.setup.chip !== build.setup.chip;
  return (isOtherBuild(baseline, build) || isOtherChip) && haveSameShapes(baseline, build);
}
