import { type Plugin, t } from '../../kit';
import './graph.css';
import { GraphTab } from './GraphTab';

export default {
  tabs: [
    {
      id: 'graph',
      order: 20,
      title: () => t('Graph'),
      applies: (report) => Boolean(report.graphs?.length),
      View: GraphTab,
    },
  ],
} satisfies Plugin;
