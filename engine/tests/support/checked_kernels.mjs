// Small kernels in assembly, with tensors, for the tests of the memory checks.
import assert from 'node:assert/strict';
import { analyze, scratch } from './pipescope.mjs';

let written = 0;

// `tensors` maps each argument's name to "role dtype 8x16", or to "" for a buffer of which nothing is known.
// `code` maps "vector" and "cube" to lines, which "; " may part. A vector core has the buffers a, b and c.
export function check(code, tensors, { blocks = 4, builds } = {}) {
  const name = `checked${written++}`;
  const buffers = {
    vector: ['a', 'b', 'c'].map((buffer) => `.buffer ${buffer}, UB, 16384`),
    cube: ['l1, L1, 65536', 'left, L0A, 16384', 'right, L0B, 16384', 'sums, L0C, 65536'].map(
      (rest) => `.buffer ${rest}`,
    ),
  };
  const kernels = Object.entries(typeof code === 'string' ? { vector: code } : code).flatMap(([kind, body]) => [
    `.kernel k, ${kind}`,
    ...buffers[kind],
    ...body.split(/; |\n/),
    'END',
  ]);
  const text = ['.chip Ascend910B3', ...Object.keys(tensors).map((buffer) => `.arg ${buffer}`), ...kernels].join('\n');
  const args = Object.entries(tensors).map(([buffer, description]) => {
    const [role, dtype, shape] = description.split(' ');
    return description ? { buffer, role, dtype, shape: shape.split('x').map(Number) } : { buffer };
  });
  const launch = scratch(`${name}.json`, JSON.stringify({ version: 1, chip: 'Ascend910B3', blocks, args }));
  return analyze([scratch(`${name}.s`, text), '--launch', launch], { builds });
}

export const faultsOf = ({ findings }) => findings.filter(({ severity }) => severity !== 'advice');

export function assertClean(report) {
  assert.deepEqual(
    faultsOf(report).map(({ message }) => message),
    [],
  );
  assert.equal(report.run.outcome, 'ends');
}

// Its errors and warnings are all of that rule, and the first is as given.
export function assertFinds(report, rule, severity, message) {
  const faults = faultsOf(report);
  assert.deepEqual(
    [...new Set(faults.map((fault) => fault.rule))],
    [rule],
    JSON.stringify(faults.map((fault) => fault.message)),
  );
  assert.match(faults[0].message, message);
  assert.equal(faults[0].severity, severity, faults[0].message);
  return faults[0];
}
