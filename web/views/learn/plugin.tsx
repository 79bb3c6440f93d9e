import type { JSX } from 'preact';
import { Badge, language, Notice, type Plugin, t } from '../../kit';
import './learn.css';
import { LessonPage } from './LessonPage';
import { LESSONS } from './lessons';
import { keepProgress, lessonSharing, progressOf } from './progress';

function Tile({ route, title, summary }: { route: string; title: string; summary: string }): JSX.Element {
  return (
    <a class="tile" href={`#/${route}`}>
      <strong>{title}</strong>
      <span>{summary}</span>
    </a>
  );
}

function Tools(): JSX.Element {
  return (
    <>
      <Tile
        route="playground"
        title={t('Playground')}
        summary={t('Write a kernel, and watch its timeline follow as you type.')}
      />
      <Tile
        route="encoding"
        title={t('Encoding inspector')}
        summary={t('See what each bit of an instruction means.')}
      />
    </>
  );
}

function Contents({ path }: { path: string }): JSX.Element {
  return (
    <div class="learn-contents stack">
      {path && <Notice tone="warning">{t('There is no lesson named {name}.', { name: path })}</Notice>}
      <h1>{t('Learn the Ascend pipeline')}</h1>
      <p>
        {t(
          'Why is an Ascend kernel written as copy in, compute, copy out? In each lesson you predict what a small program does, watch it run, and then improve it. You need no NPU, and about half an hour.',
        )}
      </p>
      <div class="tiles">
        {LESSONS.map((lesson, index) => (
          <a key={lesson.id} class="tile" href={`#/learn/${lesson.id}`} data-lesson={lesson.id}>
            <div class="row">
              <strong class="grow">{`${index + 1}. ${lesson[language.value].title}`}</strong>
              {progressOf(lesson.id).isPassed && <Badge tone="success">{t('passed')}</Badge>}
            </div>
            <span>{lesson[language.value].summary}</span>
          </a>
        ))}
      </div>
      <h2>{t('Go on by yourself')}</h2>
      <div class="tiles">
        <Tile
          route="start"
          title={t('Read a real kernel')}
          summary={t('Open a compiled kernel. Find its busiest pipe, then step through a gap in the Core tab.')}
        />
        <Tools />
      </div>
      <p class="muted small">
        {t(
          'Underlined figures come from the timing model, not from a board. The lessons were written by a language model, in both languages.',
        )}
      </p>
    </div>
  );
}

function Learn({ path }: { path: string }): JSX.Element {
  const lesson = LESSONS.find(({ id }) => id === path);
  return lesson ? <LessonPage key={lesson.id} lesson={lesson} /> : <Contents path={path} />;
}

function StartSection(): JSX.Element {
  return (
    <section class="stack">
      <h2>{t('New to Ascend?')}</h2>
      <div class="tiles">
        <Tile
          route="learn"
          title={t('Learn the Ascend pipeline')}
          summary={t('Short lessons, from pipes and flags to task graphs.')}
        />
        <Tools />
      </div>
    </section>
  );
}

export default {
  pages: [{ route: 'learn', order: 10, title: () => t('Learn'), View: Learn, sharing: lessonSharing }],
  start: keepProgress,
  startSections: [{ order: 10, View: StartSection }],
} satisfies Plugin;
