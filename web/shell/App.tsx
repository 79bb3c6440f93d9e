import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { report } from '../state/analysis';
import { notice } from '../state/notices';
import { route } from '../state/view';
import { Boundary } from '../ui/Boundary';
import { Notice } from '../ui/display';
import { Activity } from './Activity';
import { DropTarget } from './DropTarget';
import { Header } from './Header';
import { partsOf } from './plugins';
import './shell.css';
import { StartPage } from './StartPage';
import { Workspace } from './Workspace';

function PageNotice(): JSX.Element | null {
  if (!notice.value) return null;
  return (
    <div class="page-notice">
      <Notice tone={notice.value.tone} onClose={() => (notice.value = undefined)}>
        {notice.value.text}
      </Notice>
    </div>
  );
}

export function App(): JSX.Element {
  const [first, ...rest] = route.value.split('/');
  const page = partsOf('pages').find((candidate) => candidate.route === first);
  const open = route.value === '' ? report.value : undefined;
  const title = page?.title() ?? open?.subject.title;
  useEffect(() => {
    document.title = title ? `${title} · Pipescope` : 'Pipescope';
  }, [title]);
  return (
    <div class="app">
      <Header page={page} />
      <main class="fill">
        <PageNotice />
        <Boundary key={page?.route ?? open?.subject.id}>
          {page ? (
            <div class="page fill">
              <page.View path={rest.join('/')} />
            </div>
          ) : open ? (
            <Workspace report={open} />
          ) : (
            <StartPage />
          )}
        </Boundary>
      </main>
      <Activity />
      <DropTarget />
    </div>
  );
}
