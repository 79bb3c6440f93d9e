// Read, predict, then change the program until the engine is satisfied.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Icon, language, openFiles, t, textFile, useChips } from '../../kit';
import { type Source, useProgram } from '../playground/program';
import { Workbench } from '../playground/Workbench';
import { Exercise } from './Exercise';
import { type Figures, figuresOf } from './figures';
import { analysisIdOf, type Lesson, programOf, type Runs } from './lesson';
import { LESSONS } from './lessons';
import { noteProgress, progressOf, SKIPPED } from './progress';
import { Prose } from './Prose';

interface PartProps {
  lesson: Lesson;
  figures?: Figures;
}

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

function Onwards({ lesson }: PartProps): JSX.Element {
  const next = LESSONS.at(LESSONS.indexOf(lesson) + 1);
  return (
    <a class="button primary learn-afterword" data-testid="next-lesson" href={next ? `#/learn/${next.id}` : '#/learn'}>
      {next ? t('Next: {title}', { title: next[language.value].title }) : t('All lessons')}
    </a>
  );
}

const sourceOf = (lesson: Lesson, version: keyof Runs): Source => ({
  path: lesson.fileName,
  text: programOf(lesson, version),
});

export function LessonPage({ lesson }: { lesson: Lesson }): JSX.Element {
  const { title, paragraphs } = lesson[language.value];
  const startingText = programOf(lesson, 'start');
  const { prediction, text = startingText } = progressOf(lesson.id);
  const ownSource = { path: lesson.fileName, text };
  const own = useProgram(analysisIdOf(lesson), ownSource);
  const start = useProgram(analysisIdOf(lesson, 'start'), sourceOf(lesson, 'start'));
  const solution = useProgram(analysisIdOf(lesson, 'solution'), sourceOf(lesson, 'solution'));
  // The solution is only looked at. It never becomes the learner's text, which it would destroy and pass for.
  const [showsSolution, setShowsSolution] = useState(false);
  const analysisId = analysisIdOf(lesson, showsSolution ? 'solution' : undefined);
  const source = showsSolution ? sourceOf(lesson, 'solution') : ownSource;
  const program = showsSolution ? solution : own;
  const runs = start.good && solution.good && { start: start.good.report, solution: solution.good.report };
  const chips = useChips();
  const figures = runs && chips && figuresOf(runs, program.good?.report, chips);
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
        {hasPredicted && (
          <Exercise key={analysisId} lesson={lesson} figures={figures} program={program} isSolution={showsSolution} />
        )}
        <section class="stack learn-afterword">
          <h2>{t('In {language}', { language: lesson.vendor.language })}</h2>
          <pre tabIndex={0}>{lesson.vendor.code}</pre>
        </section>
        <Onwards lesson={lesson} />
      </article>
      <Workbench
        analysisId={analysisId}
        source={source}
        program={program}
        original={
          runs && source.text !== startingText
            ? { analysisId: analysisIdOf(lesson, 'start'), report: runs.start }
            : undefined
        }
        veil={hasPredicted ? undefined : veil}
        isReadOnly={showsSolution}
        onChange={edit}
      >
        <Button
          kind="quiet"
          disabled={showsSolution}
          title={t('Undo in the editor brings your text back')}
          onClick={() => edit(startingText)}
        >
          {t('Start again')}
        </Button>
        <Button
          kind={showsSolution ? 'primary' : 'quiet'}
          data-testid="show-solution"
          onClick={() => setShowsSolution(!showsSolution)}
        >
          {showsSolution ? t('Back to my program') : t('Show the solution')}
        </Button>
        <Button
          kind="quiet"
          title={t('Open it with every view')}
          onClick={() => void openFiles([textFile(source.path, source.text)])}
        >
          {t('Analyse fully')}
        </Button>
      </Workbench>
    </div>
  );
}
