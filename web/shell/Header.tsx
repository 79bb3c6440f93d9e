import type { JSX } from 'preact';
import { t } from '../lib/i18n';
import { pipeColour } from '../lib/pipes';
import { isDark, toggleTheme } from '../lib/theme';
import { analysis } from '../state/analysis';
import { showDocument } from '../state/commands';
import { navigate, route } from '../state/view';
import { active, nameOfDocument, workspace } from '../state/workspace';
import { Button } from '../ui/controls';
import { ancestorsOf } from '../workspace/edits';
import { DocumentList } from './DocumentList';
import { chooseFiles } from './DropTarget';
import { OpenFiles } from './OpenFiles';
import { Outlet } from './Outlet';
import { type Page, partsOf } from './plugins';
import { UndoButtons } from './UndoButtons';

const START_ROUTE = 'start';

function Logo(): JSX.Element {
  return (
    <svg width="18" height="18" viewBox="0 0 16 16" aria-hidden="true">
      {['MTE2', 'VECTOR', 'MTE3'].map((pipe, row) => (
        <rect key={pipe} x={row * 3.5} y={1 + row * 5} width="9" height="4" rx="1" fill={pipeColour(pipe)} />
      ))}
    </svg>
  );
}

function BackButton({ title, onClick }: { title: string; onClick(): unknown }): JSX.Element {
  return (
    <Button kind="quiet" icon="back" class="shrinks" label={t('Back to {title}', { title })} onClick={onClick}>
      <span class="clip">{title}</span>
    </Button>
  );
}

function Place(): JSX.Element {
  const [document, open] = [active.value, analysis.value];
  const isShown = document && open && route.value === '';
  const ancestors = isShown ? ancestorsOf(workspace.value, document) : [];
  return (
    <div class="header-place">
      {document && !isShown && <BackButton title={nameOfDocument(document.id)} onClick={() => navigate('')} />}
      {ancestors.map(({ id, build }) => (
        <BackButton key={id} title={build.subject.title} onClick={() => showDocument(id)} />
      ))}
      <DocumentList />
      {isShown && <OpenFiles analysis={open} />}
      <span class="grow" />
      <UndoButtons />
    </div>
  );
}

export function Header({ page }: { page?: Page }): JSX.Element {
  const listed = partsOf('pages').filter(({ unlisted }) => !unlisted);
  return (
    <header class="header">
      <a class="brand" href={`#/${analysis.value ? START_ROUTE : ''}`}>
        <Logo />
        Pipescope
      </a>
      <Place />
      <nav aria-label={t('Pages')}>
        {listed.map((other) => (
          <a
            key={other.route}
            class="button quiet"
            href={`#/${other.route}`}
            aria-current={other === page ? 'page' : undefined}
            onClick={() => other === page && navigate(other.route, { own: true })}
          >
            {other.title()}
          </a>
        ))}
      </nav>
      <Button kind="quiet" icon="folder" onClick={chooseFiles}>
        {t('Open')}
      </Button>
      <Outlet parts={partsOf('actions')} props={{}} />
      <Button
        kind="quiet"
        icon="theme"
        label={isDark.value ? t('Light theme') : t('Dark theme')}
        onClick={toggleTheme}
      />
    </header>
  );
}
