// What must hold along any trail of an element, whatever the kernel.
import assert from 'node:assert/strict';

const MOVES = /^(MOV_|LOAD_|VBRCB|VCOPY)/;
const sum = (numbers) => numbers.reduce((a, b) => a + b);
const FORMULAS = {
  VADD: ([a, b]) => a + b,
  VSUB: ([a, b]) => a - b,
  VMUL: ([a, b]) => a * b,
  VDIV: ([a, b]) => a / b,
  VMAX: ([a, b]) => Math.max(a, b),
  VADDS: ([a], scalar) => a + scalar,
  VMULS: ([a], scalar) => a * scalar,
  VEXP: ([a]) => Math.exp(a),
  VRELU: ([a]) => Math.max(a, 0),
  VCADD: sum,
  VCGADD: sum,
  VCPADD: sum,
};

/** An operand is what its step made, and a result follows from its operands. Returns the instructions so checked. */
export function assertSound({ steps }, title) {
  const checked = [];
  for (const { instruction, result, operands, scalar, remark } of steps) {
    const said = `${title}: ${JSON.stringify({ instruction, result, operands, scalar })}`;
    for (const { step, dtype, place, values } of operands) {
      const made = steps[step]?.result;
      if (made && made.dtype === dtype && made.place === place) assert.equal(values[0], made.values[0], said);
    }
    const [name, [first]] = [instruction.split('.')[0], operands];
    if (!first || /whole operands/.test(remark ?? '')) continue;
    if (MOVES.test(name) && operands.length === 1) assert.deepEqual(first.values, result.values, said);
    else if (name in FORMULAS && first.count <= first.values.length) {
      const numbers = operands.flatMap(({ values }) => values.map(Number));
      const wanted = FORMULAS[name](numbers, Number(scalar));
      const slack = 1e-6 + 4e-3 * Math.max(Math.abs(wanted), /ADD|SUB/.test(name) ? Math.abs(numbers[0]) : 0);
      assert.ok(!Number.isFinite(wanted) || Math.abs(Number(result.values[0]) - wanted) <= slack, said);
    } else continue;
    checked.push(name);
  }
  return checked;
}
