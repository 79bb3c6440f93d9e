import { type Plugin, type Report, t } from '../../kit';
import { forgetAnswers, isKernel, takeErrorLog, watchPastes } from './error-log';
import { LineMark } from './LineMark';
import { ErrorDialog, ErrorLogSection, LocateError } from './LocateError';
import './source.css';
import { SourceView } from './SourceView';

const applies = (report: Report): boolean => Boolean(report.source_lines);

export default {
  tabs: [{ id: 'source', order: 35, title: () => t('Source'), applies, View: SourceView }],
  codeTools: [{ order: 80, applies: isKernel, View: LocateError }],
  codeMarks: [{ order: 20, applies: (report) => Boolean(report.source_lines?.available), View: LineMark }],
  actions: [{ View: ErrorDialog }],
  startSections: [{ order: 85, View: ErrorLogSection }],
  takeFiles: takeErrorLog,
  start() {
    watchPastes();
    forgetAnswers();
  },
} satisfies Plugin;
