// A reporter for Playwright: with PIPESCOPE_NO_SKIPS, a skipped test fails the run.
import { forbidsSkips, skipFailure } from '../../engine/tests/support/skip_reporter.mjs';

export default class SkipReporter {
  skipped = [];

  onTestEnd(test, { status }) {
    if (forbidsSkips && status === 'skipped') this.skipped.push(test.title);
  }

  onEnd() {
    for (const title of this.skipped) console.error(skipFailure(title));
    return this.skipped.length ? { status: 'failed' } : undefined;
  }
}
