import type { JSX } from 'preact';
import { t } from '../lib/i18n';
import { pipeColour } from '../lib/pipes';
import { isDark, toggleTheme } from '../lib/theme';
import { analysis } from '../state/analysis';
import { returnTo, trail } from '../state/snapshot';
import { navigate, route } from '../state/view';
import { Button } from '../ui/controls';
import { chooseFiles } from './DropTarget';
import { OpenFiles } from './OpenFiles';
import { Outlet } from './Outlet';
import { type Page, partsOf } from './plugins';
import { SubjectPicker } from './SubjectPicker';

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

function Place(): JSX.Element | null {
  const open = analysis.value;
  if (!open) return null;
  if (route.value !== '')
    return (
      <Button kind="quiet" icon="back" class="shrinks" onClick={() => navigate('')}>
        <span class="clip">{t('Back to {title}', { title: open.report.subject.title })}</span>
      </Button>
    );
  return (
    <>
      {trail.value.map(({ title }, depth) => (
        <Button
          key={depth}
          kind="quiet"
          icon="back"
          class="shrinks"
          label={t('Back to {title}', { title })}
          onClick={() => returnTo(depth)}
        >
          <span class="clip">{title}</span>
        </Button>
      ))}
      <SubjectPicker analysis={open} />
      <OpenFiles analysis={open} />
    </>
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
      <div class="header-place">
        <Place />
      </div>
      <nav aria-label={t('Pages')}>
        {listed.map((other) => (
          <a
            key={other.route}
            class="button quiet"
            href={`#/${other.route}`}
            aria-current={other === page ? 'page' : undefined}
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
