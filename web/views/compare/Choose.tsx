// What the Compare tab offers while there is nothing to compare with.
import type { JSX } from 'preact';
import { active, Button, compareWith, FileButton, filesOfSample, keepAsBaseline, nameOfDocument } from '../../kit';
import { compareWithEarlier, type Report, samples, Select, t, useChips, workspace } from '../../kit';
import { compareWithFiles } from './old-files';

function OtherDocument(): JSX.Element | null {
  const { id: ownId, build } = active.value!;
  const others = workspace.value.documents.filter(
    (other) => other.id !== ownId && other.build.subject.kind === build.subject.kind,
  );
  if (others.length === 0) return null;
  return (
    <Select
      label={t('Compare with an open document')}
      value=""
      options={[
        { value: '', label: t('An open document…') },
        ...others.map(({ id }, index) => ({ value: String(index), label: nameOfDocument(id) })),
      ]}
      onChange={(index) => compareWithEarlier(others[Number(index)].build)}
    />
  );
}

function onChip(chip: string): unknown {
  const { build } = active.peek()!;
  return compareWith({ ...build, setup: { ...build.setup, chip } });
}

function OtherChip({ report: { run, code } }: { report: Report }): JSX.Element | null {
  const chips = useChips()?.filter(({ name, family }) => family === code?.family && name !== run?.chip) ?? [];
  if (chips.length === 0) return null;
  return (
    <Select
      label={t('Compare with another chip')}
      value=""
      options={[{ value: '', label: t('Another chip…') }, ...chips.map(({ name }) => ({ value: name, label: name }))]}
      onChange={onChip}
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
  const previous = active.value?.previous;
  return (
    <div class="compare-choose pad">
      <div class="card stack">
        <h3>{t('Compare with an earlier version')}</h3>
        <p class="muted">{t('Another build of the kernel, another launch for it, or another chip.')}</p>
        <div class="row wrap">
          {previous && (
            <Button kind="primary" onClick={() => compareWithEarlier(previous)}>
              {t('The previous build')}
            </Button>
          )}
          <FileButton icon="file" onFiles={compareWithFiles}>
            {t('Choose the old files')}
          </FileButton>
          <OtherDocument />
          <OtherChip report={report} />
          <OtherSample />
        </div>
      </div>
      <div class="card stack">
        <h3>{t('Or see what your next change does')}</h3>
        <p class="muted">{t('Keep this result, then change the launch or drop a new build.')}</p>
        <div class="row">
          <Button onClick={keepAsBaseline}>{t('Keep this as the old one')}</Button>
        </div>
      </div>
    </div>
  );
}
