// Reads and writes reviews from docs/reviews.md alone, without the engine's help.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { deflateRawSync, gzipSync, inflateRawSync } from 'node:zlib';
import { root } from './pipescope.mjs';
import { misfits } from './schemas.mjs';

// A gzip file ends with the CRC-32 of its content, and then its size.
function checksumOf(bytes) {
  const gzip = gzipSync(bytes, { level: 0 });
  return gzip
    .readUInt32LE(gzip.length - 8)
    .toString(16)
    .padStart(8, '0');
}

export function linkOf(document, content = Buffer.alloc(0)) {
  const packed = deflateRawSync(Buffer.concat([Buffer.from(`${JSON.stringify(document)}\0`), content]));
  return `index.html#review=1.${packed.toString('base64url')}.${checksumOf(packed)}`;
}

export function unpack(text) {
  const [, payload, checksum] = /#review=1\.([\w-]+)\.([\da-f]{8})/.exec(text);
  const packed = Buffer.from(payload, 'base64url');
  assert.equal(checksum, checksumOf(packed));
  const plain = inflateRawSync(packed);
  const end = plain.indexOf(0);
  return { document: JSON.parse(plain.subarray(0, end)), content: plain.subarray(end + 1), plain };
}

export const schemaErrors = (document) => misfits('review', document);

// Reviews that were made with format 1. They are never made anew: every later version must open them.
export const keptReview = (name) => join(root, 'engine/tests/reviews-v1', name);

// Assembly text of a kernel with these strings in its constant data, as a disassembly shows them.
export const kernelWithText = (...strings) => `.kernel asserts, vector
    END
.section ".rodata", type=1, flags=0x2, align=8, address=0x1000
    .hex "${Buffer.from(`${strings.join('\0')}\0`).toString('hex')}"
`;
