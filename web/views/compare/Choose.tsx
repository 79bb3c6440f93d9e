// What the Compare tab offers while there is nothing to compare with.
import type { JSX } from 'preact';
import { analyseIn, analysis, BASELINE, Button, engine, FileButton, files, filesOfSample } from '../../kit';
import { type InputFile, type Launch, notify, type Recipe, type Report, samples, Select, setup } from '../../kit';
import { showError, t, useChips } from '../../kit';

const compareWith = (recipe: Recipe): unknown => analyseIn(BASELINE, recipe).catch(showError);
const kindOf = ({ path }: InputFile): string | undefined =>
  analysis.peek()?.contents.files.find((file) => file.path === path)?.kind;

// A search of its own could give an earlier build other arguments. Its kernel and branches are its own.
async function foundLaunch(): Promise<Launch | undefined> {
  const { subject, run } = analysis.peek()!.report;
  if (subject.kind !== 'kernel' || run?.blocks === undefined) return undefined;
  const { found } = await engine.request<{ found?: Launch }>({ query: 'launch' });
  return found && { ...found, kernel: undefined, branches: undefined };
}

// An earlier build of a kernel is started as this one is, and a launch by itself is tried on this kernel.
async function compareWithFiles(chosen: InputFile[]): Promise<void> {
  const { subjects, files: found, problems } = await engine.inspect(chosen);
  if (problems.length > 0 && subjects.length === 0) return notify(problems[0], 'error');
  const { chip, constants, launch, edits } = setup.peek();
  const bringsLaunch = found.some(({ kind }) => kind === 'launch');
  const shared = files.peek().filter((file) => (kindOf(file) === 'launch' ? !bringsLaunch : subjects.length === 0));
  const own = subjects.length === 0 ? setup.peek() : { chip, constants };
  const started = bringsLaunch
    ? { launch: undefined, edits: undefined }
    : { launch: (await foundLaunch()) ?? launch, edits };
  await analyseIn(BASELINE, { files: [...shared, ...chosen], setup: { ...own, ...started } });
}

function OtherChip({ report: { run, code } }: { report: Report }): JSX.Element | null {
  const chips = useChips()?.filter(({ name, family }) => family === code?.family && name !== run?.chip) ?? [];
  if (chips.length === 0) return null;
  return (
    <Select
      label={t('Compare with another chip')}
      value=""
      options={[{ value: '', label: t('Another chip…') }, ...chips.map(({ name }) => ({ value: name, label: name }))]}
      onChange={(chip) => compareWith({ files: files.peek(), setup: { ...setup.peek(), chip } })}
    />
  );
}

function OtherSample(): JSX.Element {
  const choose = (name: string): unknown =>
    compareWith({ files: samples.filter((sample) => sample.name === name).flatMap(filesOfSample), setup: {} });
  return (
    <Select
      label={t('Compare with a sample')}
      value=""
      options={[
        { value: '', label: t('A sample…') },
        ...samples.map((sample) => ({ value: sample.name, label: t(sample.title) })),
      ]}
      onChange={choose}
    />
  );
}

export function Choose({ report }: { report: Report }): JSX.Element {
  return (
    <div class="compare-choose pad">
      <div class="card stack">
        <h3>{t('Compare with an earlier version')}</h3>
        <p class="muted">{t('Another build of the kernel, another launch for it, or another chip.')}</p>
        <div class="row wrap">
          <FileButton icon="file" onFiles={compareWithFiles}>
            {t('Choose the old files')}
          </FileButton>
          <OtherChip report={report} />
          <OtherSample />
        </div>
      </div>
      <div class="card stack">
        <h3>{t('Or see what your next change does')}</h3>
        <p class="muted">{t('Keep this result, then change the launch or drop a new build.')}</p>
        <div class="row">
          <Button onClick={() => compareWith({ files: files.peek(), setup: setup.peek() })}>
            {t('Keep this as the old one')}
          </Button>
        </div>
      </div>
    </div>
  );
}
