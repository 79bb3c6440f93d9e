// Read, predict, then change the program until the engine is satisfied.
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { Button, Icon, language, Notice, openFiles, t, textFile, useChips, useRequest } from '../../kit';
import { type Program, useProgram } from '../playground/program';
import { Workbench } from '../playground/Workbench';
import { type Figures, figuresOf } from './figures';
import { type Lesson, programOf, type Runs } from './lesson';
import { LESSONS } from './lessons';
import { noteProgress, progressOf, SKIPPED } from './progress';
import { Prose } from './Prose';

interface Judgement {
  passes: boolean;
  criteria: { name: string; is_met: boolean; sentence: string }[];
}

interface PartProps {
  lesson: Lesson;
  figures?: Figures;
}

const analysisIdOf = ({ id }: Lesson, version?: keyof Runs): string => ['lesson', id, version ?? ''].join('/');

function Prediction({ lesson, figures, runs }: PartProps & { runs?: Runs }): JSX.Element {
  const { question, choices, explanation } = lesson[language.value];
  const { prediction } = progressOf(lesson.id);
  const right = prediction !== undefined && runs ? lesson.rightChoice(runs) : undefined;
  const section = useRef<HTMLElement>(null);
  const wasAnswered = useRef(prediction !== undefined);
  // The explanation and the exercise appear below, where they might not be noticed.
  useEffect(() => {
    if (!wasAnswered.current && right !== undefined) section.current?.scrollIntoView();
  }, [right]);
  return (
    <section ref={section} class="stack" data-testid="prediction">
      <h2>{t('Predict')}</h2>
      <p>
        <Prose text={question} figures={figures} />
      </p>
      {choices.map((choice, index) => (
        <button
          key={index}
          type="button"
          class={index === right ? 'learn-choice is-right' : 'learn-choice'}
          aria-pressed={index === prediction}
          onClick={() => noteProgress(lesson.id, { prediction: index })}
        >
          <span class="grow">{choice}</span>
          {index === right && <Icon name="check" />}
        </button>
      ))}
      <p role="status">
        {right !== undefined && (
          <>
            <strong>
              {prediction === right ? t('Right.') : t('The answer is: {choice}.', { choice: choices[right] })}
            </strong>{' '}
            <Prose text={explanation} figures={figures} />
          </>
        )}
      </p>
    </section>
  );
}

function Exercise({ lesson, figures, program }: PartProps & { program: Program }): JSX.Element {
  const { exercise, hint, conclusion } = lesson[language.value];
  const request = {
    query: 'check_exercise',
    analysis: analysisIdOf(lesson),
    solution: analysisIdOf(lesson, 'solution'),
    ...lesson.goal,
  };
  const { data, error, loading } = useRequest<Judgement>(figures && program.good ? request : undefined);
  const isJudged = !!figures && program.isSettled && !loading;
  const judgement = program.failure || error ? undefined : data;
  const passes = judgement?.passes ?? false;
  useEffect(() => {
    if (isJudged && passes) noteProgress(lesson.id, { isPassed: true });
  }, [isJudged, passes]);
  return (
    <section class="stack" data-testid="exercise" data-result={isJudged ? (passes ? 'passed' : 'failed') : 'pending'}>
      <h2>{t('Exercise')}</h2>
      <p>
        <Prose text={exercise} figures={figures} />
      </p>
      {program.failure && (
        <Notice tone="warning">{t('Mend the error in the program, and it will be checked again.')}</Notice>
      )}
      {error && <Notice tone="warning">{error.message}</Notice>}
      <ul class="learn-criteria">
        {judgement?.criteria.map(({ name, is_met: isMet, sentence }) => (
          <li key={name} data-criterion={name} data-met={isMet}>
            <span role="img" aria-label={isMet ? t('met') : t('not met')}>
              <Icon name={isMet ? 'check' : 'close'} />
            </span>
            {sentence}
          </li>
        ))}
      </ul>
      {passes ? (
        <Notice tone="success">
          <strong>{t('Passed.')}</strong> <Prose text={conclusion} figures={figures} />
        </Notice>
      ) : (
        <details>
          <summary>{t('Hint')}</summary>
          <Prose text={hint} figures={figures} />
        </details>
      )}
    </section>
  );
}

function Onwards({ lesson }: PartProps): JSX.Element {
  const next = LESSONS.at(LESSONS.indexOf(lesson) + 1);
  return (
    <a class="button primary" data-testid="next-lesson" href={next ? `#/learn/${next.id}` : '#/learn'}>
      {next ? t('Next: {title}', { title: next[language.value].title }) : t('All lessons')}
    </a>
  );
}

function useRuns(lesson: Lesson): Runs | undefined {
  const sourceOf = (version: keyof Runs): { path: string; text: string } => ({
    path: lesson.fileName,
    text: programOf(lesson, version),
  });
  const start = useProgram(analysisIdOf(lesson, 'start'), sourceOf('start')).good?.report;
  const solution = useProgram(analysisIdOf(lesson, 'solution'), sourceOf('solution')).good?.report;
  return useMemo(() => start && solution && { start, solution }, [start, solution]);
}

export function LessonPage({ lesson }: { lesson: Lesson }): JSX.Element {
  const { title, paragraphs } = lesson[language.value];
  const startingText = programOf(lesson, 'start');
  const { prediction, text = startingText } = progressOf(lesson.id);
  const source = { path: lesson.fileName, text };
  const program = useProgram(analysisIdOf(lesson), source);
  const runs = useRuns(lesson);
  const chips = useChips();
  const figures = runs && chips && figuresOf(runs, chips);
  const edit = (next: string): void => noteProgress(lesson.id, { text: next === startingText ? undefined : next });
  const hasPredicted = prediction !== undefined;
  const veil = (
    <div>
      <p>{t('Read the program and make your prediction. Then you will see it run.')}</p>
      <Button kind="link" onClick={() => noteProgress(lesson.id, { prediction: SKIPPED })}>
        {t('Skip the question')}
      </Button>
    </div>
  );
  return (
    <div class="learn-lesson">
      <article class="learn-text" lang={language.value === 'zh' ? 'zh-Hans' : 'en'}>
        <div class="row small">
          <a href="#/learn">{t('All lessons')}</a>
          <span class="muted">
            {t('Lesson {number} of {count}', { number: LESSONS.indexOf(lesson) + 1, count: LESSONS.length })}
          </span>
        </div>
        <h1>{title}</h1>
        {paragraphs.map((paragraph, index) => (
          <p key={index}>
            <Prose text={paragraph} figures={figures} />
          </p>
        ))}
        <Prediction lesson={lesson} figures={figures} runs={runs} />
        {hasPredicted && <Exercise lesson={lesson} figures={figures} program={program} />}
        <section class="stack">
          <h2>{t('In {language}', { language: lesson.vendor.language })}</h2>
          <pre tabIndex={0}>{lesson.vendor.code}</pre>
        </section>
        <Onwards lesson={lesson} />
      </article>
      <Workbench
        analysisId={analysisIdOf(lesson)}
        source={source}
        program={program}
        original={
          runs && text !== startingText ? { analysisId: analysisIdOf(lesson, 'start'), report: runs.start } : undefined
        }
        veil={hasPredicted ? undefined : veil}
        onChange={edit}
      >
        <Button kind="quiet" title={t('Undo in the editor brings your text back')} onClick={() => edit(startingText)}>
          {t('Start again')}
        </Button>
        <Button kind="quiet" data-testid="show-solution" onClick={() => edit(programOf(lesson, 'solution'))}>
          {t('Show the solution')}
        </Button>
        <Button
          kind="quiet"
          title={t('Open it with every view')}
          onClick={() => void openFiles([textFile(source.path, text)])}
        >
          {t('Analyse fully')}
        </Button>
      </Workbench>
    </div>
  );
}
