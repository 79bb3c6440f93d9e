import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Analysis } from '../engine/client';
import type { Subject } from '../engine/types';
import { t } from '../lib/i18n';
import { chooseSubject } from '../state/opening';
import { Empty } from '../ui/display';
import { Popover } from '../ui/floating';
import { Icon } from '../ui/Icon';
import { SearchInput } from '../ui/inputs';
import { VirtualList } from '../ui/VirtualList';

const ROW_HEIGHT = 40;
const ROWS_SHOWN = 9;

function SubjectList(props: { subjects: Subject[]; current: string; onChosen(): void }): JSX.Element {
  const [filter, setFilter] = useState('');
  const [marked, setMarked] = useState(
    Math.max(
      0,
      props.subjects.findIndex(({ id }) => id === props.current),
    ),
  );
  const matches = props.subjects.filter(({ id, title, detail = '' }) =>
    `${title} ${id} ${detail}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  const choose = (index: number): void => {
    if (!matches[index]) return;
    props.onChosen();
    void chooseSubject(matches[index].id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) setMarked(Math.max(0, Math.min(matches.length - 1, marked + step)));
    else if (event.key === 'Enter') choose(marked);
    else return;
    event.preventDefault();
  };
  const onChange = (text: string): void => {
    setFilter(text);
    setMarked(0);
  };
  const row = (index: number): JSX.Element => (
    <div class="grow" onClick={() => choose(index)}>
      <div class="clip">{matches[index].title}</div>
      <div class="clip muted small" title={matches[index].id}>
        {matches[index].detail ?? matches[index].id}
      </div>
    </div>
  );
  const list = { count: matches.length, rowHeight: ROW_HEIGHT, row, selected: marked };
  return (
    <>
      <SearchInput autofocus label={t('Filter')} value={filter} {...{ onChange, onKeyDown }} />
      {matches.length === 0 ? (
        <Empty>{t('Nothing matches.')}</Empty>
      ) : (
        <div class="stack" style={{ height: Math.min(ROWS_SHOWN, matches.length) * ROW_HEIGHT }}>
          <VirtualList label={t('What to analyse')} {...list} onSelect={setMarked} onActivate={choose} />
        </div>
      )}
    </>
  );
}

/** Names what is analysed, and offers whatever else the open files hold. */
export function SubjectPicker({ analysis }: { analysis: Analysis }): JSX.Element {
  const { id, title, file } = analysis.report.subject;
  const { subjects } = analysis.contents;
  const name = (
    <span class="subject-title clip" title={file}>
      {title}
    </span>
  );
  if (subjects.length < 2) return name;
  const children = [name, <span class="tab-count">{subjects.length}</span>, <Icon name="down" />];
  return (
    <Popover title={t('What to analyse')} width={460} button={{ kind: 'quiet', title: t('What to analyse'), children }}>
      {(close) => <SubjectList subjects={subjects} current={id} onChosen={close} />}
    </Popover>
  );
}
