// The workbench's smaller parts.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { BasisBadge, Button, Empty, formatCycles, formatPercent, OutcomeBadge, PipeLabel } from '../../kit';
import { type Report, select, SeverityBadge, t, Table } from '../../kit';
import { Encoding } from '../encoding/Encoding';
import { LessonLink } from '../learn/LessonLink';
import { lineAt, type ListedLine } from './program';

export function Outcome({ report: { run }, original }: { report: Report; original?: Report }): JSX.Element | null {
  if (!run) return null;
  if (run.outcome !== 'ends') {
    return (
      <>
        <OutcomeBadge run={run} />
        <span class="clip" title={run.stop_cause}>
          {run.stop_cause}
        </span>
      </>
    );
  }
  if (run.cycles === undefined) return null;
  const before = original?.run?.outcome === 'ends' ? original.run.cycles : undefined;
  const change = before ? run.cycles / before - 1 : 0;
  const values = { share: formatPercent(Math.abs(change)), cycles: formatCycles(before ?? 0) };
  return (
    <>
      <strong
        class="playground-cycles"
        data-testid="program-cycles"
      >{`${run.is_lower_bound ? '≥ ' : ''}${formatCycles(run.cycles)}`}</strong>
      <BasisBadge basis={run.basis ?? 'modelled'} />
      {before !== undefined && (
        <span class="clip" data-testid="against-original">
          {change === 0 && t('The same as the original')}
          {change < 0 && t("{share} less than the original's {cycles}", values)}
          {change > 0 && t("{share} more than the original's {cycles}", values)}
        </span>
      )}
    </>
  );
}

interface ProgramProps {
  analysisId: string;
  listing: readonly ListedLine[];
}

export function FindingList({ analysisId, listing, report }: ProgramProps & { report: Report }): JSX.Element {
  if (report.findings.length === 0) return <Empty>{t('There are no findings.')}</Empty>;
  return (
    <ul class="playground-findings scroll">
      {report.findings.map(({ rule, severity, message, remedy, addresses }, index) => (
        <li key={index} class="stack">
          <p>
            <SeverityBadge severity={severity} /> {message}
          </p>
          {remedy && <p class="muted">{remedy}</p>}
          <div class="row wrap small">
            {addresses.slice(0, 6).map((address) => (
              <Button key={address} kind="link" onClick={() => select({ analysis: analysisId, address })}>
                {t('line {line}', { line: lineAt(listing, address) ?? '?' })}
              </Button>
            ))}
            <LessonLink rule={rule} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** The real instructions that one line of the text became. */
export function Expansion({ analysisId, listing, line }: ProgramProps & { line: number }): JSX.Element {
  const [address, setAddress] = useState<string>();
  const instructions = listing.find((each) => each.line === line)?.instructions ?? [];
  const picked = instructions.find((each) => each.address === address) ?? instructions.at(-1);
  if (!picked) return <Empty>{t('Put the caret on a statement to see the instructions that it becomes.')}</Empty>;
  return (
    <div class="scroll pad stack">
      <h2>{t('What line {line} becomes', { line })}</h2>
      <Table
        label={t('Instructions')}
        rows={instructions.slice(0, 200)}
        onPick={(each) => setAddress(each.address)}
        isPicked={(each) => each === picked}
        columns={[
          { title: t('Address'), cell: (each) => <code>{each.address}</code> },
          { title: t('Pipe'), cell: (each) => each.pipe && <PipeLabel pipe={each.pipe} /> },
          { title: t('Instruction'), cell: (each) => <code>{each.text}</code> },
        ]}
      />
      <Encoding analysis={analysisId} address={picked.address} />
    </div>
  );
}
