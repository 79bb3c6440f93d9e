// A reporter for `node --test`: with PIPESCOPE_NO_SKIPS, a skipped test fails the run.
export const forbidsSkips = Boolean(process.env.PIPESCOPE_NO_SKIPS);
export const skipFailure = (name) => `FAILED ${name}: it was skipped, and PIPESCOPE_NO_SKIPS is set`;

export default async function* report(events) {
  for await (const { type, data } of events) {
    if (forbidsSkips && type === 'test:pass' && data.skip) {
      process.exitCode = 1;
      yield `${skipFailure(data.name)}\n`;
    }
  }
}
