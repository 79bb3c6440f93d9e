import { type Plugin, t } from '../../kit';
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
  ],
} satisfies Plugin;
