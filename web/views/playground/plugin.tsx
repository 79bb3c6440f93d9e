import type { JSX } from 'preact';
import { Button, download, engine, type Launch, MAIN, navigate, openFiles, type Plugin, type Report } from '../../kit';
import { Select, type Setup, setup, showError, t, textFile } from '../../kit';
import blank from './blank.s';
import { currentDraft, earlierDrafts, playgroundSharing, type ProgramDraft, PROGRAMS } from './drafts';
import { showDraft, typeText } from './drafts';
import { type Source, useProgram, USUAL_INSTRUCTION_LIMIT } from './program';
import { Workbench } from './Workbench';

const EDITED_ID = 'playground';
const ORIGINAL_ID = 'playground-original';
const ROOM_TO_GROW = 4;
const BLANK: Source = { path: 'blank.s', text: blank };

// A disassembly carries no launch, so it borrows the one that the open kernel ran with.
async function editOpenKernel({ run, subject }: Report): Promise<void> {
  const { text, source } = await engine.request<{ text: string; source?: string }>({
    query: 'disassemble',
    analysis: MAIN,
    chip: run?.chip,
  });
  const carriesLaunch = source !== undefined && /^\s*\.(blocks|arg)\b/im.test(source) && !setup.peek().launch;
  const borrowed: Setup = {
    constants: setup.peek().constants,
    instruction_limit: Math.min(2 ** 31, Math.max(USUAL_INSTRUCTION_LIMIT, ROOM_TO_GROW * (run?.instructions ?? 0))),
  };
  if (!carriesLaunch && run?.blocks)
    borrowed.launch = (await engine.request<{ launch: Launch }>({ query: 'launch' })).launch;
  const onItsChip = run?.chip ? text.replace(/^\.chip .*/m, `.chip ${run.chip}`) : text;
  showDraft({
    original: { path: `${subject.title.replace(/\W+/g, '_')}.s`, text: source ?? onItsChip, setup: borrowed },
  });
  navigate('playground');
}

function ProgramChoice({ current }: { current: ProgramDraft }): JSX.Element {
  const { path } = current.original;
  const others = [BLANK, ...PROGRAMS]
    .filter((program) => program.path !== path)
    .map((original): ProgramDraft => ({ original }));
  const programs = [current, ...others].sort((a, b) => a.original.path.localeCompare(b.original.path));
  const choices = [
    ...programs.map((draft) => ({
      draft,
      value: draft.original.path,
      label: draft.original.path === BLANK.path ? t('Blank program') : draft.original.path,
    })),
    ...earlierDrafts.value.map((draft, index) => ({
      draft,
      value: String(index),
      label: t('Draft {number}: {name}', { number: index + 1, name: draft.original.path }),
    })),
  ];
  const choose = (chosen: string): void => showDraft(choices.find(({ value }) => value === chosen)?.draft ?? current);
  return <Select label={t('Program to start from')} value={path} options={choices} onChange={choose} />;
}

function Playground(): JSX.Element {
  const draft = currentDraft();
  const { original, text = original.text } = draft;
  const source = { ...original, text };
  const isEdited = text !== original.text;
  const program = useProgram(EDITED_ID, source);
  const before = useProgram(ORIGINAL_ID, isEdited ? original : undefined).good;
  return (
    <>
      <h1 class="visually-hidden">{t('Playground')}</h1>
      <Workbench
        analysisId={EDITED_ID}
        source={source}
        program={program}
        original={before && isEdited ? { analysisId: ORIGINAL_ID, report: before.report } : undefined}
        onChange={typeText}
      >
        <ProgramChoice current={draft} />
        <Button
          kind="quiet"
          disabled={!isEdited}
          title={t('Undo in the editor brings your text back')}
          onClick={() => typeText(original.text)}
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
  pages: [
    { route: 'playground', order: 20, title: () => t('Playground'), View: Playground, sharing: playgroundSharing },
  ],
  codeTools: [{ applies: ({ subject }) => subject.kind === 'kernel', View: EditButton }],
} satisfies Plugin;
