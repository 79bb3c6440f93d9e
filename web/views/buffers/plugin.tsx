import { type Plugin, t } from '../../kit';
import './buffers.css';
import { BuffersTab } from './BuffersTab';

export default {
  tabs: [
    {
      id: 'buffers',
      order: 40,
      title: () => t('Buffers'),
      applies: (report) => Boolean(report.buffers?.length),
      View: BuffersTab,
    },
  ],
} satisfies Plugin;
