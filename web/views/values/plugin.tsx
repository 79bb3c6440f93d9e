import { type Plugin, t } from '../../kit';
import { takesTensors, takeTensors } from './giving';
import { ValuesPanel } from './ValuesPanel';

export default {
  panels: [
    { id: 'values', order: 12, title: () => t('Values'), applies: takesTensors, startsClosed: true, View: ValuesPanel },
  ],
  takeFiles: takeTensors,
} satisfies Plugin;
