// Instructions fall from the scalar unit through the queues into the pipes, and data crosses from left to right.
import type { JSX } from 'preact';
import { Badge, formatBytes, formatCount, Meter, pipeColour, t } from '../../kit';
import { Memories } from './Memories';
import type { CoreState, PipeState, QueuedOp, Register } from './types';

const QUEUE_ROWS = 3;

const shortName = ({ name, flag }: QueuedOp): string =>
  flag === undefined ? name : `${name.replace('_FLAG', '')} ${flag}`;

function roleOf(pipe: string): string | undefined {
  const roles: Record<string, string> = {
    MTE2: t('copy in'),
    MTE1: t('load'),
    CUBE: t('compute'),
    VECTOR: t('compute'),
    FIXP: t('copy out'),
    MTE3: t('copy out'),
  };
  return roles[pipe];
}

function Activity({ op, pipe }: { op?: QueuedOp; pipe: string }): JSX.Element {
  if (!op) return <span class="muted">{t('idle')}</span>;
  if (op.state === 'stuck') return <Badge tone="error">{t('waits for ever')}</Badge>;
  if (op.state === 'waiting') return <Badge tone="warning">{t('waiting')}</Badge>;
  const written = op.regions?.filter(({ writes }) => writes).reduce((sum, { bytes }) => sum + bytes, 0);
  return (
    <>
      <Meter share={op.progress ?? 0} colour={pipeColour(pipe)} />
      {written ? <span>{formatBytes(written)}</span> : undefined}
    </>
  );
}

function Pipe({ pipe: { name, length, ops } }: { pipe: PipeState }): JSX.Element {
  const current = ops.find(({ state }) => state !== 'queued');
  const behind = ops.filter((op) => op !== current);
  const count = length - (current ? 1 : 0);
  return (
    <div
      class="core-pipe"
      style={{ '--pipe': pipeColour(name) }}
      data-pipe={name}
      data-state={current?.state ?? 'idle'}
    >
      <div class="core-queue">
        <ol class="mono" aria-label={t('Queue of {pipe}', { pipe: name })}>
          {behind.slice(0, QUEUE_ROWS).map((op, index) => (
            <li key={index} class="clip" title={`${op.address}  ${op.text}`}>
              {shortName(op)}
            </li>
          ))}
        </ol>
        <div class="muted clip" title={behind.map(shortName).join('\n')}>
          {t('{count} queued', { count })}
        </div>
      </div>
      <div class="core-unit">
        <div class="clip">
          <strong>{name}</strong> <span class="muted">{roleOf(name)}</span>
        </div>
        <div class="core-op clip mono" title={current && `${current.address}  ${current.text}`}>
          {current && shortName(current)}
        </div>
        <div class="core-activity">
          <Activity op={current} pipe={name} />
        </div>
      </div>
    </div>
  );
}

export function Diagram({ state }: { state: CoreState }): JSX.Element {
  const [scalar, ...pipes] = state.pipes;
  const held = scalar.ops.find((op) => op.state !== 'queued');
  const shown = held ?? state.next;
  return (
    <div class="core-diagram">
      <div class="core-unit core-scalar" style={{ '--pipe': pipeColour(scalar.name) }}>
        <strong>{t('Scalar unit')}</strong>
        {held ? (
          <Activity op={held} pipe={scalar.name} />
        ) : (
          <span class="muted">{shown ? t('next') : t('issues nothing more')}</span>
        )}
        <span class="mono clip" data-testid="next-instruction">
          {shown && `${shown.address}  ${shown.text}`}
        </span>
      </div>
      <div class="core-pipes">
        {pipes.map((pipe) => (
          <Pipe key={pipe.name} pipe={pipe} />
        ))}
      </div>
      <Memories state={state} pipes={pipes} />
    </div>
  );
}

export function Flags({ flags }: Pick<CoreState, 'flags'>): JSX.Element | null {
  if (flags.length === 0) return null;
  return (
    <ul class="core-flags" aria-label={t('Flags')}>
      <li class="muted">{t('Flags')}</li>
      {flags.map(({ from, to, number, sets }, index) => (
        <li key={index} class={sets > 0 ? 'core-flag is-set' : 'core-flag'}>
          <span role="img" aria-label={sets > 0 ? t('flag is set') : t('flag is clear')}>
            {sets > 0 ? '●' : '○'}
          </span>
          {` ${from}→${to} ${number}${sets > 1 ? ` ×${sets}` : ''}`}
        </li>
      ))}
    </ul>
  );
}

function RegisterValue({ register: { value, mark, place } }: { register: Register }): JSX.Element {
  if (mark === 'data') return <i title={t('depends on tensor contents')}>{t('data')}</i>;
  const exactly = `${value} = ${BigInt(value)}`;
  if (mark) return <i class="core-assumed" title={`${exactly} (${t('assumed')})`}>{`${place ?? value}?`}</i>;
  return <span title={exactly}>{place ?? (Number(value) < 2 ** 20 ? formatCount(Number(value)) : value)}</span>;
}

export function Registers({ registers }: Pick<CoreState, 'registers'>): JSX.Element {
  if (!registers) return <p class="muted">{t('Pause to see the registers.')}</p>;
  return (
    <dl class="core-registers mono" data-testid="registers">
      {registers.map((register, index) => (
        <div key={index} class={register.changed ? 'is-changed' : undefined}>
          <dt>{`X${index}`}</dt>
          <dd class="clip">
            <RegisterValue register={register} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
