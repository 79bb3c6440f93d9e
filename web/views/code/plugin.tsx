import { type Plugin, t } from '../../kit';
import { Listing } from './Listing';

export default {
  tabs: [{ id: 'code', order: 30, title: () => t('Code'), applies: (report) => Boolean(report.code), View: Listing }],
} satisfies Plugin;
