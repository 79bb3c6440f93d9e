import type { JSX } from 'preact';
import { Button, download, engine, MAIN, navigate, openFiles, type Plugin, type Report } from '../../kit';
import { samples, Select, setup, type Setup, showError, t, textFile, viewState } from '../../kit';
import { type Source, useProgram, USUAL_INSTRUCTION_LIMIT } from './program';
import { Workbench } from './Workbench';

const SLOT = 'playground';
const ORIGINAL_SLOT = 'playground-original';
const ROOM_TO_GROW = 4;

const PROGRAMS: Source[] = samples.flatMap(({ files }) =>
  files.length === 1 && files[0].path.endsWith('.s') ? files : [],
);

/** What the editing started from. */
const original = viewState<Source>('playground.original', PROGRAMS[0]);
const edited = viewState<string | undefined>('playground.text', undefined);

function startFrom(source: Source): void {
  original.value = source;
  edited.value = undefined;
  navigate('playground');
}

// A disassembly carries no launch, so it borrows the one that the open kernel ran with.
async function editOpenKernel({ run, subject }: Report): Promise<void> {
  const { text, source } = await engine.request<{ text: string; source?: string }>({
    query: 'disassemble',
    slot: MAIN,
    chip: run?.chip,
  });
  const carriesLaunch = source !== undefined && /^\s*\.(blocks|arg)\b/im.test(source) && !setup.peek().launch;
  const borrowed: Setup = {
    constants: setup.peek().constants,
    instruction_limit: Math.min(2 ** 31, Math.max(USUAL_INSTRUCTION_LIMIT, ROOM_TO_GROW * (run?.instructions ?? 0))),
  };
  if (!carriesLaunch && run?.blocks)
    borrowed.launch = (await engine.request<{ launch: unknown }>({ query: 'launch' })).launch;
  const onItsChip = run?.chip ? text.replace(/^\.chip .*/m, `.chip ${run.chip}`) : text;
  startFrom({ path: `${subject.title.replace(/\W+/g, '_')}.s`, text: source ?? onItsChip, setup: borrowed });
}

function Playground(): JSX.Element {
  const source = { ...original.value, text: edited.value ?? original.value.text };
  const isEdited = source.text !== original.value.text;
  const program = useProgram(SLOT, source);
  const before = useProgram(ORIGINAL_SLOT, isEdited ? original.value : undefined).good;
  const choices = [original.value, ...PROGRAMS.filter(({ path }) => path !== source.path)].sort((a, b) =>
    a.path.localeCompare(b.path),
  );
  return (
    <>
      <h1 class="visually-hidden">{t('Playground')}</h1>
      <Workbench
        slot={SLOT}
        source={source}
        program={program}
        original={before && isEdited ? { slot: ORIGINAL_SLOT, report: before.report } : undefined}
        onChange={(text) => (edited.value = text === original.value.text ? undefined : text)}
      >
        <Select
          label={t('Program to start from')}
          value={source.path}
          options={choices.map(({ path }) => ({ value: path, label: path }))}
          onChange={(path) => startFrom(choices.find((choice) => choice.path === path) ?? original.value)}
        />
        <Button
          kind="quiet"
          disabled={!isEdited}
          title={t('Undo in the editor brings your text back')}
          onClick={() => (edited.value = undefined)}
        >
          {t('Start again')}
        </Button>
        <span class="grow" />
        <Button
          kind="quiet"
          title={t('Open it with every view')}
          onClick={() => void openFiles([textFile(source.path, source.text)], source.setup)}
        >
          {t('Analyse fully')}
        </Button>
        <Button
          kind="quiet"
          icon="download"
          label={t('Save the program')}
          onClick={() => download(source.path, source.text)}
        />
      </Workbench>
    </>
  );
}

function EditButton({ report }: { report: Report }): JSX.Element {
  return (
    <Button kind="quiet" onClick={() => void editOpenKernel(report).catch(showError)}>
      {t('Edit in the playground')}
    </Button>
  );
}

export default {
  pages: [{ route: 'playground', order: 20, title: () => t('Playground'), View: Playground }],
  codeTools: [{ applies: ({ subject }) => subject.kind === 'kernel', View: EditButton }],
} satisfies Plugin;
