import type { JSX } from 'preact';
import { language, t } from '../../kit';
import { LESSONS } from './lessons';

/** To the lesson that explains a finding, if there is one. */
export function LessonLink({ rule }: { rule: string }): JSX.Element | null {
  const lesson = LESSONS.find(({ rules }) => rules.includes(rule));
  if (!lesson) return null;
  return <a href={`#/learn/${lesson.id}`}>{t('Lesson: {title}', { title: lesson[language.value].title })}</a>;
}
