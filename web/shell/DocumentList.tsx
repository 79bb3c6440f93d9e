// Names the active document, and lists all that are open.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatCount, formatDuration } from '../lib/format';
import { t } from '../lib/i18n';
import { closeAll, closeDocument, showDocument } from '../state/commands';
import { isSummarised, summaryOf, wantSummaries } from '../state/summaries';
import { splitRoute } from '../state/view';
import { active, nameOfDocument, visited, workspace } from '../state/workspace';
import { Button } from '../ui/controls';
import { Badge, BasisBadge, Empty, OutcomeBadge, SeverityBadge } from '../ui/display';
import { Popover } from '../ui/floating';
import { Icon } from '../ui/Icon';
import { SearchInput } from '../ui/inputs';
import { VirtualList } from '../ui/VirtualList';
import { holderOf } from '../workspace/builds';
import { withShortHashes } from '../workspace/names';
import type { Build, Document, DocumentId, PageDocument } from '../workspace/types';
import { partsOf } from './plugins';

const ROW_HEIGHT = 46;
const ROWS_SHOWN = 9;

interface Row {
  id: DocumentId;
  name: string;
  detail: string;
  comments: number;
  build?: Build;
}

export function titleOfPage({ route, name }: PageDocument): string {
  const title =
    partsOf('pages')
      .find((page) => page.route === splitRoute(route)[0])
      ?.title() ?? route;
  return name ? `${title} · ${name}` : t('{title}, from a link', { title });
}

const shortPath = (path: string): string => withShortHashes(path.replace(/^.+\/(?=[^/]+\/[^/]+$)/, '…/'));

function rowsOf({ documents, pages } = workspace.value): Row[] {
  const isOperator = ({ build }: Document): number => Number(build.subject.is_operator ?? false);
  const operatorsFirst = [...documents].sort((a, b) => isOperator(b) - isOperator(a));
  const ofDocuments = operatorsFirst.map(({ id, build, origin, comments }) => {
    const from = origin && (origin === 'link' ? t('from a review') : t('sample'));
    // Every package has its library under the same name.
    const file = (build.subject.is_operator && holderOf(build)?.path) || build.subject.file;
    const parts = [from, shortPath(file), build.launch[0]?.path, build.subject.detail];
    return {
      id,
      build,
      name: nameOfDocument(id),
      detail: parts.filter(Boolean).join(' · '),
      comments: comments.length,
    };
  });
  const ofPages = pages.map((page) => ({
    id: page.id,
    name: titleOfPage(page),
    detail: `#/${page.route}`,
    comments: 0,
  }));
  return [...ofDocuments, ...ofPages];
}

function Time({ build }: { build: Build }): JSX.Element | null {
  const summary = summaryOf(build);
  if (!summary) return <span class="muted small">{isSummarised(build) ? t('Working…') : t('not analysed yet')}</span>;
  if ('failure' in summary) return null;
  const { run, schedules } = summary;
  const source = run?.cycles === undefined ? schedules[0] : run;
  if (run?.outcome && run.outcome !== 'ends') return <OutcomeBadge run={run} />;
  if (source?.cycles === undefined) return <span class="muted small">{t('not timed')}</span>;
  return (
    <>
      <span class="small" title={t('{count} cycles', { count: formatCount(source.cycles) })}>
        {run?.is_lower_bound && '≥ '}
        {formatDuration(source.cycles, source.mhz)}
      </span>
      <BasisBadge basis={source.basis ?? 'modelled'} />
    </>
  );
}

function Worst({ build }: { build: Build }): JSX.Element | null {
  const summary = summaryOf(build);
  if (!summary) return null;
  if ('failure' in summary)
    return (
      <Badge tone="error" title={summary.failure}>
        {t('cannot be analysed')}
      </Badge>
    );
  const { findings, incomplete } = summary;
  const isGrave = findings.length > 0 && findings[0].severity !== 'advice';
  if (incomplete.length > 0 && !isGrave && build.subject.kind !== 'measured')
    return (
      <Badge tone="warning" title={incomplete.join('\n')}>
        {t('not fully checked')}
      </Badge>
    );
  if (findings.length === 0) return null;
  return (
    <span class="row" title={findings[0].message}>
      <span class="mono muted small">{findings[0].rule}</span>
      <SeverityBadge severity={findings[0].severity} />
    </span>
  );
}

// The list is one stop for the keyboard, where Delete closes a row.
function Cells({ row: { id, name, detail, comments, build }, onChosen }: { row: Row; onChosen(): void }): JSX.Element {
  return (
    <>
      <div class="grow" onClick={onChosen}>
        <div class="row">
          <span class="clip grow document-name" title={build?.subject.id}>
            {name}
          </span>
          {comments > 0 && (
            <span class="row muted small" title={t('Comments: {count}', { count: comments })}>
              <Icon name="comment" size={12} />
              {comments}
            </span>
          )}
          {build && <Time build={build} />}
        </div>
        <div class="row">
          <span class="clip grow muted small" title={detail}>
            {detail}
          </span>
          {build && <Worst build={build} />}
        </div>
      </div>
      <span
        class="document-close"
        title={t('Close (Delete)')}
        onClick={({ detail: clicks }) => clicks < 2 && closeDocument(id)}
      >
        <Icon name="close" size={12} />
      </span>
    </>
  );
}

function matching(rows: Row[], filter: string): Row[] {
  const words = filter.toLowerCase().split(/\s+/);
  return rows.filter(({ name, detail, build }) => {
    const text = `${name} ${detail} ${build?.subject.id ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function List({ onChosen }: { onChosen(): void }): JSX.Element {
  const [filter, setFilter] = useState('');
  const matches = matching(rowsOf(), filter);
  const shownId = (visited.peek() ?? active.peek())?.id;
  const [wanted, setMarked] = useState(matches.findIndex(({ id }) => id === shownId));
  const marked = Math.max(0, Math.min(matches.length - 1, wanted));
  const [[first, end], setRange] = useState([0, 0]);
  const inView = matches.slice(first, end).flatMap(({ build }) => build ?? []);
  useEffect(() => void (inView.length > 0 && wantSummaries(inView)), [first, end, filter, matches.length]);
  useEffect(() => () => wantSummaries([]), []);
  const choose = (index: number): void => {
    if (!matches[index]) return;
    onChosen();
    void showDocument(matches[index].id);
  };
  const onSearchKey = (event: KeyboardEvent): void => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) setMarked(Math.max(0, marked + step));
    else if (event.key === 'Enter') choose(marked);
    else return;
    event.preventDefault();
  };
  const search = (text: string): void => {
    setFilter(text);
    setMarked(0);
  };
  return (
    <>
      <SearchInput autofocus label={t('Filter')} value={filter} onChange={search} onKeyDown={onSearchKey} />
      {matches.length === 0 ? (
        <Empty>{t('Nothing matches.')}</Empty>
      ) : (
        <div
          class="stack document-list"
          style={{ height: Math.min(ROWS_SHOWN, matches.length) * ROW_HEIGHT }}
          onKeyDown={({ key, repeat }) => key === 'Delete' && !repeat && closeDocument(matches[marked].id)}
        >
          <VirtualList
            label={t('Open documents')}
            count={matches.length}
            rowHeight={ROW_HEIGHT}
            row={(index) => <Cells row={matches[index]} onChosen={() => choose(index)} />}
            selected={marked}
            onSelect={setMarked}
            onActivate={choose}
            onRange={(from, to) => setRange([from, to])}
          />
        </div>
      )}
      <div class="row">
        <span class="grow" />
        <Button onClick={closeAll}>{t('Close all')}</Button>
      </div>
    </>
  );
}

export function DocumentList(): JSX.Element | null {
  const { documents, pages, route } = workspace.value;
  const count = documents.length + pages.length;
  if (count === 0) return null;
  const shown = route === '' ? active.value : undefined;
  const children = [
    shown && (
      <span class="subject-title clip" title={shown.build.subject.file}>
        {nameOfDocument(shown.id)}
      </span>
    ),
    !shown && <Icon name="file" />,
    <span class="tab-count">{formatCount(count)}</span>,
    <Icon name="down" />,
  ];
  return (
    <Popover title={t('Open documents')} width={720} button={{ kind: 'quiet', title: t('Open documents'), children }}>
      {(close) => <List onChosen={close} />}
    </Popover>
  );
}
