import { type Plugin, t } from '../../kit';
import { PipeUse } from './PipeUse';
import { SelectionDetails } from './SelectionDetails';

export default {
  panels: [
    {
      id: 'selection',
      order: 10,
      title: () => t('Selection'),
      applies: (report) => report.schedules.length > 0,
      View: SelectionDetails,
    },
    {
      id: 'pipes',
      order: 60,
      title: () => t('Use of the pipes'),
      applies: (report) => report.schedules[0]?.pipes.length > 0,
      View: PipeUse,
    },
  ],
} satisfies Plugin;
