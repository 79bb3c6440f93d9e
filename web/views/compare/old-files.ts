// What is to be compared with, given the files that the user chose for it.
import { active, analysis, type Build, compareWith, engine, type InputFile, type Launch, listFiles } from '../../kit';
import { MAIN, nameOf, readText, reviewedRecipe, t, withAttachment, withFiles, withShapesOf } from '../../kit';
import { isReview } from '../review/opening';

// A search of its own could give an earlier build other arguments. Its kernel and branches are its own.
async function foundLaunch(): Promise<Launch | undefined> {
  const { subject, run } = analysis.peek()!.report;
  if (subject.kind !== 'kernel' || run?.blocks === undefined) return undefined;
  const { found } = await engine.request<{ found?: Launch }>({ query: 'launch', analysis: MAIN });
  return found && { ...found, kernel: undefined, branches: undefined };
}

/** The same subject by its name, else by its title, else the only one of its kind. */
function counterpart(now: Build, builds: readonly Build[], fallback: Build): Build {
  const alike = builds.filter(({ subject }) => subject.kind === now.subject.kind);
  const operators = now.subject.is_operator ? alike.filter(({ subject }) => subject.is_operator) : [];
  const named = alike.filter(({ subject }) => nameOf(subject) === nameOf(now.subject));
  const titled = alike.filter(({ subject }) => subject.title === now.subject.title);
  const [candidates = alike] = [named, titled, operators].filter((list) => list.length > 0);
  const endsAlike = ({ subject }: Build): boolean =>
    subject.file.replace(/^[^/]*\//, '') === now.subject.file.replace(/^[^/]*\//, '');
  const found = candidates.length === 1 ? candidates[0] : candidates.find(endsAlike);
  if (found || now.subject.kind !== 'kernel' || alike.length === 0) return found ?? fallback;
  throw new Error(
    t('The old files hold {count} kernels, and none is clearly {name}. Open them, and compare with that document.', {
      count: alike.length,
      name: now.subject.title,
    }),
  );
}

// It is started as this one is, unless it has a launch of its own. The launch is stated, since a file may name
// a kernel that the old build calls otherwise.
async function startedAlike(old: Build, now: Build): Promise<Build> {
  const { chip, constants, launch, edits } = now.setup;
  if (old.subject.kind !== 'kernel' || now.subject.kind !== 'kernel')
    return { ...old, setup: { ...old.setup, chip, constants } };
  if (old.subject.is_operator && now.subject.is_operator)
    return withShapesOf({ ...old, setup: { ...old.setup, chip, constants, edits } }, now);
  const isSameName = nameOf(old.subject) === nameOf(now.subject);
  const setup = { ...old.setup, chip, constants, launch: (await foundLaunch()) ?? launch, edits };
  const isUnlaunched = !setup.launch && now.launch.length === 0 && !now.subject.is_operator;
  if (isSameName || isUnlaunched) return { ...old, launch: now.launch, setup };
  const whole = await engine.request<{ launch: Launch }>({ query: 'launch', analysis: MAIN });
  return {
    ...old,
    setup: { ...setup, edits: undefined, launch: { ...whole.launch, kernel: undefined, branches: undefined } },
  };
}

// A launch or tiling data by itself is tried on this kernel.
async function withOtherLaunch(now: Build, chosen: InputFile[]): Promise<Build> {
  const { attachments } = await listFiles([...now.files, ...chosen]);
  const launch = attachments.find(({ isLaunch }) => isLaunch);
  if (launch?.kernel && launch.builds.length === 0)
    throw new Error(
      t('{path} is a launch of another kernel, {kernel}.', { path: launch.files[0].path, kernel: launch.kernel }),
    );
  if (launch) return withAttachment(now, launch);
  const build = withFiles(now, chosen);
  const { builds } = await listFiles([...now.files.slice(0, 1), ...chosen]);
  if (builds.some(({ files }) => files.some((file) => chosen.includes(file)))) return build;
  throw new Error(
    t('{path} holds nothing to compare with: no kernel, launch, profile or review.', { path: chosen[0].path }),
  );
}

export async function compareWithFiles(chosen: InputFile[]): Promise<boolean> {
  const [first] = chosen;
  const reviewed =
    chosen.length === 1 && (await isReview(first)) && (await reviewedRecipe(await readText(first), first.path));
  if (reviewed) return compareWith(reviewed);
  const { readable, problems, subjects } = await engine.inspect(chosen);
  if (problems.length > 0 && subjects.length === 0) throw new Error(problems[0]);
  const now = active.peek()!.build;
  if (subjects.length === 0) return compareWith(await withOtherLaunch(now, readable));
  const { builds, chosen: fallback, attachments } = await listFiles(readable);
  const old = counterpart(now, builds, builds[fallback]);
  const own = attachments.filter((attachment) => attachment.builds.includes(builds.indexOf(old)));
  const started = own.some(({ isLaunch }) => isLaunch) ? old : await startedAlike(old, now);
  return compareWith(own.reduce(withAttachment, started));
}
