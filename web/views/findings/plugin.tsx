import { type Plugin, t } from '../../kit';
import { Findings } from './Findings';
import { VerdictLine } from './VerdictLine';

export default {
  tabs: [
    {
      id: 'findings',
      order: 10,
      title: () => t('Findings'),
      applies: (report) => report.findings.length > 0 || !!report.checks,
      count: (report) => report.findings.length,
      View: Findings,
    },
  ],
  verdict: [{ order: 10, applies: (report) => !!report.checks, View: VerdictLine }],
} satisfies Plugin;
