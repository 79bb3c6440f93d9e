import { type Plugin, t } from '../../kit';
import { dropOutdatedRefusals } from './editing';
import { OperatorPanel } from './OperatorPanel';
import './operator.css';

export default {
  panels: [
    { id: 'operator', order: 15, title: () => t('Operator'), applies: (report) => !!report.host, View: OperatorPanel },
  ],
  start: dropOutdatedRefusals,
} satisfies Plugin;
