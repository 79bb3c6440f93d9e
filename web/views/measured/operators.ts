// From a whole model's profile to an operator whose package is open: its launches give the operator its shapes.
import { active, activeTab, changeSetup, drillInto, type FileTaker, giveTo, type LaunchGroup } from '../../kit';
import {
  type InputFile,
  notify,
  report,
  type Setup,
  showDocument,
  showPanel,
  t,
  viewState,
  workspace,
} from '../../kit';
import { refused, takeProfiled } from '../operator/editing';
import type { GivenShapes } from '../operator/types';

export const PIPES = 'pipes';
export const shownTable = viewState('measured.table', '');

const operatorsNamed = (...names: (string | undefined)[]): number[] =>
  workspace
    .peek()
    .documents.filter(({ build: { subject } }) => subject.is_operator && names.includes(subject.title))
    .map(({ id }) => id);

function shownGroup(): LaunchGroup | undefined {
  const measured = report.peek()?.measured;
  return measured?.launch_groups?.find(({ number }) => number === measured.launch_group);
}

// Groups are numbered among the launches of one name, or of one type.
function sameGroup(wanted: LaunchGroup): LaunchGroup | undefined {
  const keyOf = ({ name, core, blocks, inputs, outputs, total_microseconds: total }: LaunchGroup): string =>
    JSON.stringify([name, core, blocks, inputs, outputs, total]);
  return report.peek()?.measured?.launch_groups?.find((group) => keyOf(group) === keyOf(wanted));
}

function showLaunches(): void {
  activeTab.value = 'measured';
  shownTable.value = PIPES;
}

async function fillIn({ number, shapes, inputs }: LaunchGroup): Promise<void> {
  if (shapes) {
    await takeProfiled(shapes as GivenShapes, number);
    if (refused()) showPanel('operator');
  } else if (inputs) {
    notify(t('The tensors of these launches do not fit the operator’s inputs. Type its shapes.'), 'warning');
  } else if (await changeSetup({ launch_group: number })) {
    notify(t('The profile has no shapes for these launches. Type those that they had.'), 'warning');
  }
}

/** False if no such operator is open. */
async function model(group: LaunchGroup, profile: readonly InputFile[]): Promise<boolean> {
  const id = operatorsNamed(group.type, group.name).at(-1);
  if (id === undefined || !(await showDocument(id))) return false;
  if (!sameGroup(group)) await giveTo(id, { files: profile, isLaunch: false, candidates: [] });
  showLaunches();
  const own = sameGroup(group);
  if (own) await fillIn(own);
  return true;
}

export async function pickGroup(group: LaunchGroup): Promise<void> {
  const { subject, files } = active.peek()!.build;
  if (subject.is_operator) return fillIn(group);
  if (subject.kind !== 'measured' || !(await model(group, files))) await changeSetup({ launch_group: group.number });
}

/** Given the `opens` of a ranking's row. */
export async function pickOperator(opens: Setup): Promise<void> {
  const group = (await drillInto(opens)) && shownGroup();
  if (group) await model(group, active.peek()!.build.files);
}

/** A package that is dropped on a profile is laid beside it, and the other way round its launches are shown. */
export const takeBesideProfile: FileTaker = async (files, next) => {
  const [before, shown, group] = [active.peek(), report.peek(), shownGroup()];
  if (!(await next(files))) return false;
  const [now, measured] = [active.peek(), report.peek()?.measured];
  if (!before || !now?.build.subject.is_operator) return true;
  if (now.id === before.id && measured?.launch_groups && !shown?.measured) showLaunches();
  if (before.build.subject.kind !== 'measured' || (group && (await model(group, before.build.files)))) return true;
  const { title } = now.build.subject;
  if (shown?.measured?.operators?.some(({ name, type }) => title === type || title === name)) {
    await giveTo(now.id, { files: before.build.files, isLaunch: false, candidates: [] });
    showLaunches();
  }
  return true;
};
