import { type Plugin, type Report, t } from '../../kit';
import { LineMark } from './LineMark';
import { LocateError, watchPastes } from './LocateError';
import './source.css';
import { SourceView } from './SourceView';

const applies = (report: Report): boolean => Boolean(report.source_lines);

export default {
  tabs: [{ id: 'source', order: 35, title: () => t('Source'), applies, View: SourceView }],
  codeTools: [{ order: 80, applies, View: LocateError }],
  codeMarks: [{ order: 20, applies: (report) => Boolean(report.source_lines?.available), View: LineMark }],
  start: watchPastes,
} satisfies Plugin;
