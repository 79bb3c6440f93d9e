// `npm pack`, from what is already built.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';
import { emptyProject, example, shell, testPackage } from './support.mjs';

const project = emptyProject();
const tarball = shell(root, 'npm pack --silent --pack-destination "$1"', project).trim();
shell(project, 'npm install --offline --no-audit --no-fund "./$1"', tarball);

testPackage(project);

test('the types are whole, and catch a mistake', () => {
  scratch(
    'project/typed.mts',
    `import { Pipescope, PipescopeError, type Report, type TimelineAnswer } from 'pipescope';
    const session = await Pipescope.open();
    const report: Report = session.analyze({ chip: '910B3' });
    export const cycles: (number | undefined)[] = [report.run?.cycles, report.measured?.cycles];
    export const starts: Float64Array = session.request<TimelineAnswer>({ query: 'timeline' }).columns.start;
    export const lineOf = (error: PipescopeError): number | undefined => error.line;
    // @ts-expect-error: there is no such outcome
    export const wrong = report.run?.outcome === 'finishes';`,
  );
  const options = '--strict --noEmit --module node16 --target es2022 --lib es2022';
  assert.equal(shell(project, `"$1" ${options} typed.mts`, join(root, 'node_modules/.bin/tsc')), '');
});

test("the manual's pull-request step passes a faster kernel, and stops a slower one", () => {
  const step = example('--fail-if-slower').match(/npx pipescope diff.*\n.*/)[0];
  scratch('project/add.launch.json', '{"blocks": 8, "args": [{"buffer": "x"}, {"buffer": "y"}, {"buffer": "z"}]}');
  for (const name of ['single', 'double'])
    shell(project, `npx pipescope asm "$1/samples/add-${name}.s" -o ${name}.o`, root);
  const statusOf = (old, changed) =>
    shell(
      project,
      `cp ${old}.o old.o; cp ${changed}.o new.o; GITHUB_STEP_SUMMARY=summary.md\n${step} && echo 0 || echo $?`,
    ).trim();
  assert.deepEqual([statusOf('single', 'double'), statusOf('double', 'single')], ['0', '1']);
  assert.match(shell(project, 'cat summary.md'), /cycles/i);
});
