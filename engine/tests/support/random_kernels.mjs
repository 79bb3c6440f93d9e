// Seeded kernels with nested loops, for the tests of folding. Most are regular, and many have one flaw or one
// trip or block that differs from the rest.

function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5;
    state = Math.imul(state ^ (state >>> 12), 0x297a2d39);
    return ((state ^ (state >>> 15)) >>> 0) % limit;
  };
  return { below, one: (...choices) => choices[below(choices.length)], seldom: (odds) => below(odds) === 0 };
}

// Sets `n`, the number of the tile within the block, in one of the ways that compilers write loops.
function loops({ one, below }, body) {
  const [outer, middle, inner] = [one(1, 2, 14 + below(9)), one(1, 1, 13 + below(4)), 15 + below(30)];
  const tiles = outer * middle * inner;
  const forms = [
    [`for i in 0..${tiles}`, 'let n = i', ...body, 'endfor'],
    [`for i in 0..${tiles}`, `let n = ${tiles - 1} - i`, ...body, 'endfor'],
    [
      ...[`for i in 0..${outer}`, `for j in 0..${middle}`, `for k in 0..${inner}`],
      one(`let n = (i * ${middle} + j) * ${inner} + k`, `let n = (k * ${middle} + j) * ${outer} + i`),
      ...[...body, 'endfor', 'endfor', 'endfor'],
    ],
    [
      ...['let n = 0', 'ST.b32 n, [stack, 8]', `for i in 0..${outer * middle}`, `for k in 0..${inner}`],
      ...['LD.b32 n, [stack, 8]', ...body, 'let n = n + 1', 'ST.b32 n, [stack, 8]', 'let n = 0', 'endfor', 'endfor'],
    ],
    [`let n = ${tiles}`, 'MOV LPCNT, n', 'let n = 0', 'LOOP', ...body, 'let n = n + 1', 'ENDLOOP'],
  ];
  return { tiles, lines: one(...forms) };
}

function tileWork(random, bytes) {
  const { one, seldom, below } = random;
  const unless = (odds, line) => (seldom(odds) ? [] : [line]);
  const special = one(
    `n == ${below(40)}`,
    `n % ${2 + below(6)} == 1`,
    `n > ${below(60)}`,
    `BLOCKID == ${below(9)}`,
    'n * BLOCKID == 24',
  );
  const source = one(
    'at',
    'at',
    '0',
    `(n % ${one(3, 8, 50)}) * ${bytes}`,
    `(n >> ${1 + below(3)}) * ${bytes}`,
    `(at & 0xffff)`,
  );
  const extra = one(
    [],
    [],
    [],
    [`if ${special}`, 'vec_abs.f32 slot, slot, 64', 'barrier VECTOR', 'endif'],
    [`if ${special}`, 'barrier ALL', 'endif'],
    ['vec_adds.f32 slot, slot, n, 64', 'barrier VECTOR'],
    ['vec_add.f32 slot, slot, b, 64', 'barrier VECTOR'],
    ['let spot = w + tile * 4', 'ST.b32 n, [spot, 0]'],
    ['let spot = x + n * 64', 'LD.b32 spot, [spot, 0]'],
    [
      'let spot = w + BLOCKID * 4096 + (n & 7) * 64',
      'LD.b32 at, [spot, 0]',
      'ST.b32 n, [spot, 0]',
      `let at = tile * ${bytes}`,
    ],
  );
  const target = seldom(5)
    ? one('at + 32', `at - (n == ${below(50)}) * 64`, `n * ${bytes}`, 'at * 2', 'at / 64 * 32')
    : 'at';
  return [
    `let half = ${one('n & 1', 'n % 2', '0')}`,
    `let slot = a + half * ${bytes}`,
    'let tile = first + n * step',
    `let at = tile * ${bytes}`,
    'wait_flag MTE3, MTE2, half',
    `copy slot, ${one('x', 'x', 'x', 'y')} + ${source}, ${bytes}`,
    ...unless(12, 'sync MTE2, VECTOR'),
    ...extra,
    `vec_relu.f32 slot, slot, ${bytes / 4}`,
    ...unless(12, 'sync VECTOR, MTE3'),
    ...(seldom(8)
      ? [`if !(${special})`.replace(/!\((.*)\)/, '($1) == 0'), `copy y + ${target}, slot, ${bytes}`, 'endif']
      : [`copy y + ${target}, slot, ${bytes}`]),
    'set_flag MTE3, MTE2, half',
  ];
}

// The cube core fills a workspace, whose two slots the vector cores read.
function handOver({ seldom }) {
  const isHeldBack = !seldom(3);
  const cube = [
    'let slot = i & 1',
    ...(isHeldBack ? ['if i >= 2', 'cross_wait 2 + slot', 'endif'] : []),
    'load_matrix.f16 l1, x + i * 512, 16, 16',
    'barrier ALL',
    'copy w + 0x400000 + BLOCKID * 1024 + slot * 512, l1, 512',
    'cross_set MTE3, slot',
  ];
  const vector = [
    ...['let turn = done & 1', 'let done = done + 1', 'cross_wait turn'],
    ...[
      'copy c, w + 0x400000 + BLOCKID * 1024 + turn * 512, 512',
      ...(isHeldBack ? ['cross_set MTE2, 2 + turn'] : []),
      'barrier MTE2',
    ],
  ];
  return { cube, vector };
}

// Its text, and a launch for it.
export function randomKernel(seed) {
  const random = dice(seed);
  const { one, seldom } = random;
  const [bytes, blocks, mixed] = [one(256, 1024, 8192, 8480), one(1, 2, 9, 9, 12), seldom(4) && handOver(random)];
  const { tiles, lines } = loops(random, [...(mixed ? mixed.vector : []), ...tileWork(random, bytes)]);
  const [core, cores] = mixed ? ['(BLOCKID * 2 + SUBBLOCKID)', 2 * blocks] : ['BLOCKID', blocks];
  const [first, step] = one(
    [`${core} * ${tiles}`, 1],
    [core, cores],
    [`(${cores - 1} - ${core}) * ${tiles}`, 1],
    [`(${core} % 3 * ${Math.ceil(cores / 3)} + ${core} / 3) * ${tiles}`, 1],
  );
  const text = [
    ...['.chip Ascend910B3', '.arg x', '.arg y', '.arg w'],
    ...(mixed
      ? ['.kernel random, cube', '.buffer l1, L1, 512', `for i in 0..${tiles}`, ...mixed.cube, 'endfor', 'END']
      : []),
    ...['.kernel random, vector', '.buffer a, UB, 32768', '.buffer b, UB, 512', '.buffer c, UB, 512'],
    ...[
      'let stack = 0x100000 + COREID * 0x8000 + 0x7000',
      `let first = ${first}`,
      `let step = ${step}`,
      'let done = 0',
    ],
    ...(seldom(4) ? [] : ['vec_fill.f32 b, 0, 64', 'barrier VECTOR']),
    ...['set_flag MTE3, MTE2, 0', 'set_flag MTE3, MTE2, 1', ...lines, 'wait_flag MTE3, MTE2, 0'],
    ...(seldom(10) ? [] : ['wait_flag MTE3, MTE2, 1']),
    'END',
  ].join('\n');
  const shape = [cores * tiles + one(0, 0, 0, 0, -3, 2), bytes / 4];
  const tensor = (buffer, role) => (seldom(4) ? { buffer } : { buffer, role, dtype: 'f32', shape });
  const args = [tensor('x', 'input'), tensor('y', one('output', 'inout')), { buffer: 'w', role: 'workspace' }];
  return { text, launch: { version: 1, chip: 'Ascend910B3', blocks, args } };
}
