import { type Plugin, type Report, t } from '../../kit';
import { Calculator, CalculatorPage } from './Calculator';
import { Inside, isTaskSelected } from './Inside';
import { LeafTable } from './LeafTable';
import { Overview, Summary } from './Overview';
import { Settings } from './Settings';
import { TaskTable } from './TaskTable';
import './tasks.css';
import { TopoCache } from './TopoCache';

const isPypto = (report: Report): boolean => report.tasks !== undefined;
const hasGraph = (report: Report): boolean => report.tasks?.use !== undefined;
const hasLeaves = (report: Report): boolean => hasGraph(report) || (report.tasks?.cache.leaves ?? 0) > 1;

export default {
  tabs: [
    { id: 'overview', order: 8, title: () => t('Overview'), applies: hasGraph, View: Overview },
    { id: 'tasks', order: 22, title: () => t('Tasks'), applies: hasGraph, View: TaskTable },
    { id: 'leaves', order: 23, title: () => t('Leaves'), applies: hasLeaves, View: LeafTable },
    { id: 'topo', order: 24, title: () => t('Topo cache'), applies: hasGraph, View: TopoCache },
    { id: 'tile-op', order: 25, title: () => t('Tile op'), applies: isPypto, View: () => <Calculator frame="pad" /> },
  ],
  panels: [
    {
      id: 'inside',
      order: 8,
      title: () => t('Pipes of this task'),
      applies: (report) => hasGraph(report) && isTaskSelected(),
      View: Inside,
    },
    { id: 'machine', order: 20, title: () => t('Machine'), applies: isPypto, View: Settings },
  ],
  verdict: [{ order: 25, applies: hasGraph, View: Summary }],
  pages: [{ route: 'tile-op', order: 60, title: () => t('Tile ops'), View: CalculatorPage }],
} satisfies Plugin;
