import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { report } from '../state/analysis';
import { route, splitRoute } from '../state/view';
import { nameOfDocument, workspace } from '../state/workspace';
import { Boundary } from '../ui/Boundary';
import { Activity } from './Activity';
import { DocumentView } from './DocumentView';
import { DropTarget } from './DropTarget';
import { Header } from './Header';
import { Notices } from './Notices';
import { partsOf } from './plugins';
import './shell.css';
import { StartPage } from './StartPage';

export function App(): JSX.Element {
  const [first, path] = splitRoute(route.value);
  const page = partsOf('pages').find((candidate) => candidate.route === first);
  const open = route.value === '' ? report.value : undefined;
  const shownId = useComputed(() => workspace.value[route.value === '' ? 'activeId' : 'visitedId']).value;
  const title = page?.title() ?? (open && nameOfDocument(shownId));
  useEffect(() => {
    document.title = title ? `${title} · Pipescope` : 'Pipescope';
  }, [title]);
  return (
    <div class="app">
      <Header page={page} />
      <main class="fill">
        <Notices />
        <Boundary key={`${page?.route}/${shownId}/${open?.subject.id}`}>
          {page ? (
            <div class="page fill">
              <page.View path={path} />
            </div>
          ) : open ? (
            <DocumentView report={open} />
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
