import { cursor, MAIN, type Plugin, t } from '../../kit';
import { CoreView } from './CoreView';

export default {
  tabs: [
    {
      id: 'core',
      order: 38,
      title: () => t('Core'),
      applies: ({ subject, schedules }) =>
        subject.kind === 'kernel' && schedules.length > 0 && schedules[0].basis !== 'measured',
      View: () => <CoreView analysisId={MAIN} cursor={cursor} />,
    },
  ],
} satisfies Plugin;
