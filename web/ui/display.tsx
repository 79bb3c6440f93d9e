// Small things that show a value or a state.
import { type ComponentChildren, Fragment, type JSX } from 'preact';
import { isRefusal } from '../engine/error';
import type { Basis, Run, Severity } from '../engine/types';
import { formatPercent } from '../lib/format';
import { t } from '../lib/i18n';
import { pipeColour } from '../lib/pipes';
import type { Loaded } from '../state/hooks';
import type { Tone } from '../state/notices';
import { Button } from './controls';
import { Icon } from './Icon';

export function Badge(props: { tone?: Tone; title?: string; children: ComponentChildren }): JSX.Element {
  return (
    <span class={props.tone ? `badge tone-${props.tone}` : 'badge'} title={props.title}>
      {props.children}
    </span>
  );
}

export function BasisBadge({ basis }: { basis: Basis }): JSX.Element {
  if (basis === 'measured')
    return (
      <Badge tone="success" title={t('Read from a profile or a log')}>
        {t('measured')}
      </Badge>
    );
  if (basis === 'assumed')
    return (
      <Badge tone="warning" title={t('Rests on values that Pipescope chose')}>
        {t('assumed')}
      </Badge>
    );
  return (
    <Badge tone="info" title={t('Computed by the timing model')}>
      {t('modelled')}
    </Badge>
  );
}

export function SeverityBadge({ severity }: { severity: Severity }): JSX.Element {
  if (severity === 'error') return <Badge tone="error">{t('error')}</Badge>;
  return severity === 'warning' ? (
    <Badge tone="warning">{t('warning')}</Badge>
  ) : (
    <Badge tone="info">{t('advice')}</Badge>
  );
}

export function gainText(share: number, isUpperBound = false): string {
  const values = { share: formatPercent(share) };
  return isUpperBound ? t('saves up to {share}', values) : t('saves {share}', values);
}

export function GainBadge({ share, isUpperBound }: { share: number; isUpperBound?: boolean }): JSX.Element {
  return (
    <Badge tone="info" title={t('Computed by the timing model')}>
      {gainText(share, isUpperBound)}
    </Badge>
  );
}

export function OutcomeBadge({ run: { outcome, stop_rests_on: restsOn } }: { run: Run }): JSX.Element | null {
  if (outcome === 'ends') return null;
  const names = {
    deadlock: t('deadlock'),
    fault: t('fault'),
    limit: t('stopped at the limit'),
    unsupported: t('unsupported'),
  };
  const isError = (outcome === 'deadlock' || outcome === 'fault') && !restsOn;
  return <Badge tone={isError ? 'error' : 'warning'}>{names[outcome]}</Badge>;
}

export function LoggedBadge(): JSX.Element {
  return (
    <Badge tone="warning" title={t("The vendor's code logs this, and goes on")}>
      {t('logged')}
    </Badge>
  );
}

/** A pipe's colour, and its name unless another is given. */
export function PipeLabel({ pipe, children }: { pipe: string | undefined; children?: ComponentChildren }): JSX.Element {
  return (
    <span class="pipe">
      <span class="swatch" style={{ background: pipeColour(pipe) }} />
      {children ?? pipe}
    </span>
  );
}

/** A bar for a share from 0 to 1. Put the figure beside it. */
export function Meter({ share, colour = 'var(--accent)' }: { share: number; colour?: string }): JSX.Element {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${Math.min(1, Math.max(0, share || 0)) * 100}%`, background: colour }} />
    </span>
  );
}

interface NoticeProps {
  tone?: Tone;
  onClose?(): void;
  children: ComponentChildren;
}

export function Notice({ tone = 'info', onClose, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice tone-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={tone === 'success' ? 'check' : tone === 'info' ? 'info' : 'warning'} />
      <div class="notice-text">{children}</div>
      {onClose && <Button kind="quiet" icon="close" label={t('Dismiss')} onClick={onClose} />}
    </div>
  );
}

/** What a view says when it has nothing to show. */
export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="empty">{children}</div>;
}

/** Shows an answer once it is there, or why it is not. */
export function Await<Data>(props: { loaded: Loaded<Data>; children(data: Data): ComponentChildren }): JSX.Element {
  const { data, error, loading, retry } = props.loaded;
  if (error)
    return (
      <div class="pad">
        <Notice tone={error.kind === 'cancelled' ? 'info' : 'error'}>
          {error.message}{' '}
          {!isRefusal(error) && (
            <Button kind="link" onClick={retry}>
              {t('Try again')}
            </Button>
          )}
        </Notice>
      </div>
    );
  if (data === undefined) return <Empty>{loading && t('Working…')}</Empty>;
  return <>{props.children(data)}</>;
}

export function Sentences({ sentences }: { sentences: readonly string[] }): JSX.Element {
  return (
    <ul class="sentences">
      {sentences.map((sentence, index) => (
        <li key={index}>{sentence}</li>
      ))}
    </ul>
  );
}

/** Names and values in two columns. Rows with no value are left out. */
export function Facts({ rows }: { rows: readonly (readonly [string, ComponentChildren])[] }): JSX.Element {
  const known = rows.filter(([, value]) => value !== undefined && value !== false && value !== '');
  return (
    <dl class="facts">
      {known.map(([name, value], index) => (
        <Fragment key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
