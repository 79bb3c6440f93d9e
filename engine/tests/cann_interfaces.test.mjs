// What a tiling function gets from CANN's interfaces: inputs/operators/interfaces.cpp logs it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildFolder, librariesOf } from './support/operators.mjs';
import { query } from './support/pipescope.mjs';

const request = (setup) => ({ query: 'analyze', setup });

for (const library of librariesOf('interfaces')) {
  const ask = (...requests) => query(requests, { files: [buildFolder('interfaces', [library]).folder] });

  test(`${library}: the platform, defaults and the fields of a nested struct`, () => {
    const [{ host }, { fields }] = ask(request({ chip: 'Ascend910B4' }), { query: 'launch' });
    assert.equal(
      host.log,
      'Ascend910B4 of Ascend910B: 20 cube cores, 32 GiB\nDT_FLOAT of 4 bytes in ND\nTFT; 1 2;; -3; -inf\na\n',
    );
    assert.equal(host.tiling_hex, '0100000000000000' + '0200000003000000' + '0000000000000000');
    assert.deepEqual(
      fields.map(({ name }) => name).filter((name) => /first|inner|last/.test(name ?? '')),
      ['first', 'inner.rows', 'inner.columns', 'last'],
    );
  });

  test(`${library}: dtypes, formats and lists that are given, and the same again from the saved launch`, () => {
    const x = { dtype: 'complex64', shape: [2, 3], format: 'NHWC' };
    const shapes = { inputs: { x, index: { dtype: 'int64', values: [4, 5] } }, attrs: { flags: [], pads: '[[7]]' } };
    const [{ host }, { inputs, launch }] = ask(request({ chip: 'Ascend910_9392', shapes }), { query: 'operator' });
    assert.match(host.log, /of Ascend910_93: 24 cube cores.*\nDT_COMPLEX64 of 8 bytes in NHWC\n; 7; -inf\n/);
    assert.equal(host.outputs[0].dtype, 'complex64');
    assert.deepEqual(
      inputs.map(({ tensors }) => tensors[0]),
      [
        { ...x, source: 'given', reads_values: false },
        { dtype: 'int64', shape: [2], values: [4, 5], source: 'given', reads_values: true },
      ],
    );
    const [again, format, list] = ask(
      request({ launch }),
      request({ shapes: { inputs: { x: { format: 'NWHC' } } } }),
      request({ shapes: { attrs: { pads: [1] } } }),
    );
    assert.deepEqual(again.host, host);
    assert.match(format.error, /x: there is no format "NWHC"; there are NCHW, NHWC/);
    assert.match(list.error, /pads is of type listListInt, and cannot be "1"/);
  });
}
