// What-ifs are part of the setup, so that links carry them.
import { changeSetup, report, shownSchedules, timeWindow } from '../../kit';

const SCHEDULE = 'what-if';

export async function applyWhatIfs(ids: string[]): Promise<void> {
  if (!(await changeSetup({ what_if: ids.length > 0 ? ids : undefined }))) return;
  const now = report.peek();
  shownSchedules.value = now?.what_if ? [now.schedules[0].id, SCHEDULE] : [];
  timeWindow.value = undefined;
}
