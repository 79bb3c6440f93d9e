// Device files, host files, archives and companions, told apart by content.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zip } from './support/zip.mjs';
import { bytes, deviceElf, u16 } from './support/elf.mjs';
import { corpus, needsCorpus, query, readTable, refusal, scratch, shared } from './support/pipescope.mjs';

const MIB = 2 ** 20;
const kernelNamed = (name, relocatable) =>
  deviceElf({ code: Buffer.alloc(8), functions: [{ name, address: 0, size: 8 }], relocatable });
const KERNEL = kernelNamed('add');
const COMPANION = Buffer.from('\ufeff{"binFileName": "add",\r\n "kernelName": "add", "blockDim": -1}');
const patched = (file, offset, patch) => Buffer.from(file).fill(patch, offset, offset + patch.length);
const hostFile = (...contents) => bytes(patched(kernelNamed('main'), 18, u16(62)), contents);

function contents(name, content) {
  const path = scratch(name, content);
  const [{ files }] = query([{ query: 'files' }], { files: [path] });
  return files.map(
    (file) => `${file.kind} ${file.path.slice(dirname(path).length + 1)}${file.problem ? ' (problem)' : ''}`,
  );
}

const refused = (name, content) => refusal(['analyze', scratch(name, content)]);

function tar(format, path) {
  const top = scratch(`tar/${path}`, KERNEL).slice(0, -path.length);
  return spawnSync('tar', ['-c', `--format=${format}`, '-C', top, path.split('/')[0]]).stdout;
}

test('a kernel and its companion are known under any name', () => {
  assert.deepEqual(contents('kernel.txt', KERNEL), ['kernel kernel.txt']);
  assert.deepEqual(contents('notes.o', COMPANION), ['companion notes.o']);
});

test('a device file that cannot be read is refused with the cause', () => {
  assert.match(refused('stub.o', KERNEL.subarray(0, 10)), /stub\.o is cut short: it has 10 bytes/);
  assert.match(refused('cut.o', KERNEL.subarray(0, 100)), /cut\.o is cut short/);
  assert.match(refused('table.o', patched(KERNEL, 62, u16(99))), /table\.o is damaged/);
  const tooLong = deviceElf({ code: Buffer.alloc(8), functions: [{ name: 'add', address: 4, size: 8 }] });
  assert.match(refused('long.o', tooLong), /function add does not lie within section \.text/);
  assert.match(refused('arm.o', patched(KERNEL, 18, u16(183))), /another machine \(AArch64\)/);
  assert.match(refused('odd.o', patched(KERNEL, 18, u16(0x777))), /another machine \(e_machine 0x777\)/);
  assert.match(
    refused('lfs.o', 'version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 9\r\n'),
    /Git LFS pointer/,
  );
});

test('no damaged byte of a device file crashes the reader', () => {
  const object = kernelNamed('add_mix_aiv', true);
  const requests = [...object.keys()].map((index) => ({
    query: 'add_file',
    path: 'k.o',
    hex: patched(object, index, bytes(0xf4)).toString('hex'),
  }));
  const answers = query(requests);
  assert.ok(answers.every((answer) => answer.files || /k\.o/.test(JSON.stringify(answer))));
  assert.ok(answers.some((answer) => !answer.files));
});

test('a host file gives each kernel once, and the linked copy first', () => {
  const [object, other] = [kernelNamed('add', true), kernelNamed('other', true)];
  const device = (...before) => `kernel lib.so/device-0x${hostFile(before).length.toString(16)}.o`;
  assert.deepEqual(contents('lib.so', hostFile(object, other, KERNEL, KERNEL)), [
    'host lib.so',
    device(object, other),
    device(object),
  ]);
  assert.equal(contents('lib.a', bytes(Buffer.from('!<arch>\n'), hostFile(KERNEL))).length, 2);
  assert.equal(contents('model.om', bytes('IMOD', Buffer.alloc(99), KERNEL)).length, 2);
  assert.match(refused('main.o', hostFile()), /another machine \(x86-64\) and has no Ascend device code/);
  assert.match(refused('cut.so', hostFile(KERNEL.subarray(0, 99))), /device code in it runs past its end/);
});

test('zip, gzip, tar with long names, and a package inside a zip are unpacked', () => {
  const entries = [
    ['out/', bytes(), { method: 0 }],
    ['out\\add.o', KERNEL],
    ['add.json', COMPANION, { method: 0 }],
    ['__MACOSX/._add.o', KERNEL],
  ];
  assert.deepEqual(contents('a.zip', zip(entries)), [
    'archive a.zip',
    'kernel a.zip/out/add.o',
    'companion a.zip/add.json',
  ]);
  const joined = bytes(gzipSync(KERNEL.subarray(0, 50)), gzipSync(KERNEL.subarray(50)), 'a signature');
  assert.deepEqual(contents('add.o.gz', joined), ['archive add.o.gz', 'kernel add.o.gz/add.o']);
  const long = `${'folder'.repeat(12)}/${'kernel'.repeat(12)}.o`;
  for (const format of ['gnu', 'pax', 'ustar'])
    assert.deepEqual(contents('a.tar', tar(format, long)), ['archive a.tar', `kernel a.tar/${long}`]);
  const run = bytes(Buffer.from('#!/bin/sh\nexit 1\n'), gzipSync(tar('gnu', 'op/add.o')));
  assert.equal(contents('b.zip', zip([['op.run', run]])).at(-1), 'kernel b.zip/op.run/op/add.o');
});

test('a bad member does not spoil its archive, and plain host code in one is no problem', () => {
  const listed = contents(
    'c.zip',
    zip([
      ['cut.o', KERNEL.subarray(0, 99)],
      ['tiling.so', hostFile()],
      ['add.o', KERNEL],
    ]),
  );
  assert.deepEqual(listed, [
    'archive c.zip',
    'kernel c.zip/cut.o (problem)',
    'host c.zip/tiling.so',
    'kernel c.zip/add.o',
  ]);
});

test('an archive that cannot be read is refused with the cause', () => {
  const good = zip([['add.o', KERNEL, { method: 0 }]]);
  assert.match(refused('cut.zip', good.subarray(0, 99)), /cut\.zip is cut short/);
  assert.match(refused('bit.zip', patched(good, 60, bytes(1))), /add\.o does not match its size or checksum/);
  assert.match(refused('secret.zip', zip([['add.o', KERNEL, { flags: 1 }]])), /password/);
  assert.match(refused('lzma.zip', zip([['add.o', KERNEL, { method: 14 }]])), /compressed with LZMA/);
  assert.match(refused('empty.zip', zip([])), /no files in it/);
  assert.match(refused('cut.gz', gzipSync(KERNEL).subarray(0, 40)), /cut\.gz is cut short/);
  assert.match(refused('cut.tar', tar('gnu', 'op/add.o').subarray(0, 1100)), /ends within op\/add\.o/);
  assert.match(refused('a.txz', Buffer.from('fd377a585a0000', 'hex')), /compressed with xz/);
  assert.match(refused('bz.run', Buffer.from('#!/bin/sh\nBZh91AY&SY\0')), /compressed with bzip2/);
});

test('the limit of expansion holds for what is declared, what is hidden and what is nested', () => {
  const declared = (size) => zip([['zeros', Buffer.alloc(9), { size }]]);
  assert.match(refused('small.zip', declared(65 * MIB)), /small\.zip expands past the limit of 64 MiB/);
  const big = zip([['zeros', Buffer.alloc(MIB), { method: 0, size: 513 * MIB }]]);
  assert.match(refused('big.zip', big), /big\.zip expands past the limit of 512 MiB/);
  assert.match(refused('liar.zip', declared(1)), /does not match its size/);
  const nested = zip([
    ['first', gzipSync(Buffer.alloc(2 * MIB))],
    ['second.zip', declared(63 * MIB)],
  ]);
  assert.match(refused('nested.zip', nested), /nested\.zip expands past the limit/);
  const hidden = gzipSync(bytes(Array(65).fill(gzipSync(Buffer.alloc(MIB)))));
  assert.match(refused('zeros.gz', hidden), /zeros\.gz expands past the limit/);
  assert.match(
    refused(
      'deep.gz',
      [1, 2, 3, 4, 5].reduce((inner) => gzipSync(inner), KERNEL),
    ),
    /nested deeper than the limit/,
  );
});

test('every corpus file is read as its kind, and each host holds a kernel', needsCorpus, () => {
  const rows = readTable(shared('corpus/manifest.tsv')).filter(({ kind }) => kind !== 'profile');
  const [{ files }] = query([{ query: 'files' }], { files: rows.map(({ file }) => corpus(file)) });
  assert.deepEqual(
    files.filter(({ problem }) => problem),
    [],
  );
  for (const { file, kind } of rows) {
    const { id, kind: found } = files.find(({ path }) => path === corpus(file));
    assert.equal(found, kind, file);
    if (kind === 'host')
      assert.ok(
        files.some((member) => member.container === id && member.kind === 'kernel'),
        file,
      );
  }
});
