import { printed, scratch } from './pipescope.mjs';

// The bytes of each, in hexadecimal, read without the engine's help.
export function executableSections(elf) {
  const table = Number(elf.readBigUInt64LE(40));
  return Array.from({ length: elf.readUInt16LE(60) }, (_, index) => elf.subarray(table + 64 * index))
    .filter((header) => header.readUInt32LE(8) & 4)
    .map((header) => elf.subarray(header.readUInt32LE(24)).subarray(0, header.readUInt32LE(32)).toString('hex'));
}

// The path of the kernel file that a text assembles to.
export function assembled(text, options, name = 'assembled') {
  const path = scratch(`${name}.o`);
  printed(['asm', scratch(`${name}.s`, text), '-o', path], options);
  return path;
}

export function reassembled(file, options) {
  const text = printed(['disasm', file], options);
  return { text, path: assembled(text, options, 'reassembled') };
}
