// What a lesson asks for, and the engine's judgement of the program in the editor.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Icon, language, Notice, t, useRequest } from '../../kit';
import type { Program } from '../playground/program';
import type { Figures } from './figures';
import { analysisIdOf, type Lesson } from './lesson';
import { noteProgress } from './progress';
import { Prose } from './Prose';

interface Judgement {
  passes: boolean;
  criteria: { name: string; is_met: boolean; sentence: string }[];
}

interface Props {
  lesson: Lesson;
  figures?: Figures;
  program: Program;
  /** The program is the lesson's own, so it earns nothing. */
  isSolution: boolean;
}

export function Exercise({ lesson, figures, program, isSolution }: Props): JSX.Element {
  const { exercise, hint, conclusion } = lesson[language.value];
  const request = {
    query: 'check_exercise',
    analysis: analysisIdOf(lesson, isSolution ? 'solution' : undefined),
    solution: analysisIdOf(lesson, 'solution'),
    ...lesson.goal,
  };
  const { data, error, loading } = useRequest<Judgement>(figures && program.good ? request : undefined);
  const isJudged = !!figures && program.isSettled && !loading;
  const judgement = program.failure || error ? undefined : data;
  const passes = judgement?.passes ?? false;
  const success = isSolution ? 'shown' : 'passed';
  const result = isJudged ? (passes ? success : 'failed') : 'pending';
  useEffect(() => {
    if (result === 'passed') noteProgress(lesson.id, { isPassed: true });
  }, [result]);
  return (
    <section class="stack" data-testid="exercise" data-result={result}>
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
        <Notice tone={isSolution ? 'info' : 'success'}>
          <strong>
            {isSolution ? t('This is our solution. Only your own program earns the badge.') : t('Passed.')}
          </strong>{' '}
          <Prose text={conclusion} figures={figures} />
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
