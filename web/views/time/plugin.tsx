import { type Plugin, type Report, t } from '../../kit';
import { CodeMark, CodeSwitch, PathOverlay, PathSwitch } from './critical';
import './time.css';
import { TimeTab } from './TimeTab';

const applies = (report: Report): boolean => Boolean(report.breakdown?.cycles);

export default {
  tabs: [{ id: 'time', order: 15, title: () => t('Time'), applies, View: TimeTab }],
  timelineTools: [{ order: 20, applies, View: PathSwitch }],
  overlays: [{ order: 10, View: PathOverlay }],
  codeTools: [{ applies, View: CodeSwitch }],
  codeMarks: [{ order: 10, applies, View: CodeMark }],
} satisfies Plugin;
