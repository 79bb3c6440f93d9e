import type { ComponentChildren, JSX } from 'preact';
import { type CodeLine, formatCount, PipeLabel, select, t } from '../../kit';

function Target({ address }: { address: string }): JSX.Element {
  const follow = (event: MouseEvent): void => {
    event.stopPropagation();
    select({ address });
  };
  return (
    <span class="code-target" title={t('Go to the target (Enter)')} onClick={follow}>
      {' '}
      → {address}
    </span>
  );
}

export function Heading({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="code-heading">
      <span class="code-address">{t('Address')}</span>
      <span class="code-count">{t('Runs')}</span>
      <span class="code-cycles">{t('Cycles')}</span>
      <span class="code-pipe">{t('Pipe')}</span>
      <span>{t('Instruction')}</span>
      {children}
    </div>
  );
}

interface Props {
  line: CodeLine;
  /** Of the function that starts here, if one does. */
  functionTitle?: string;
  /** The hottest instruction's; 0 if nothing was timed. */
  maxCycles: number;
}

export function Line({ line, functionTitle, maxCycles }: Props): JSX.Element {
  const { address, word, text, pipe, executions = 0, cycles = 0, target } = line;
  const [, name, operands] = /^\s*(\S*)\s*(.*)$/s.exec(text) ?? [];
  const heat = maxCycles > 0 ? cycles / maxCycles : 0;
  return (
    <>
      <span class={line.function ? 'code-address code-entry' : 'code-address'} title={word}>
        {address}
      </span>
      <span class="code-count">{executions > 0 && formatCount(executions)}</span>
      <span class="code-cycles" style={{ '--heat-share': `${heat * 100}%` }}>
        {cycles > 0 && formatCount(cycles)}
      </span>
      <span class="code-pipe">{pipe && <PipeLabel pipe={pipe} />}</span>
      <span class={maxCycles > 0 && executions === 0 ? 'code-text clip muted' : 'code-text clip'} title={text}>
        <b>{name}</b> {operands}
        {target && <Target address={target} />}
      </span>
      {line.function && (
        <span class="code-function clip" title={line.function}>
          {functionTitle}
        </span>
      )}
    </>
  );
}
