import { type Plugin, type Report, t } from '../../kit';
import { Findings, wasChecked } from './Findings';
import { VerdictLine } from './VerdictLine';

const tab = {
  id: 'findings',
  title: () => t('Findings'),
  count: (report: Report) => report.findings.length,
  View: Findings,
};
const hasAnswer = (report: Report): boolean => report.findings.length > 0 || wasChecked(report);

export default {
  // Where it can only say that nothing was checked, another tab comes first.
  tabs: [
    { ...tab, order: 10, applies: hasAnswer },
    { ...tab, order: 45, applies: (report) => !!report.checks && !hasAnswer(report) },
  ],
  verdict: [{ order: 10, applies: (report) => !!report.checks, View: VerdictLine }],
} satisfies Plugin;
