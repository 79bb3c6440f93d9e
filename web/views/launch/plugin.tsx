import { type Plugin, type Report, t } from '../../kit';
import { Conditions } from './Conditions';
import { takeHeaders } from './headers';
import { LaunchPanel } from './LaunchPanel';
import { SweepTab } from './SweepTab';
import './launch.css';

const wasRun = ({ subject, run }: Report): boolean => subject.kind === 'kernel' && run?.blocks !== undefined;
const wasTimed = (report: Report): boolean => wasRun(report) && report.run?.cycles !== undefined;

export default {
  panels: [
    { id: 'launch', order: 20, title: () => t('Launch'), applies: wasRun, View: LaunchPanel },
    {
      id: 'conditions',
      order: 30,
      title: () => t('Timing conditions'),
      applies: wasTimed,
      startsClosed: true,
      View: Conditions,
    },
  ],
  tabs: [{ id: 'sweep', order: 55, title: () => t('Sweep'), applies: wasTimed, View: SweepTab }],
  takeFiles: takeHeaders,
} satisfies Plugin;
