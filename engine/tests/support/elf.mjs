// Writes device ELFs with any sections, so that tests need no vendor compiler.
const sized = (size) => (value) => {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return bytes.subarray(0, size);
};
export const [u8, u16, u32, u64] = [1, 2, 4, 8].map(sized);

// Numbers are single bytes, and strings get their NUL.
export function bytes(...parts) {
  const asBuffer = (part) =>
    typeof part === 'string' ? Buffer.from(`${part}\0`) : typeof part === 'number' ? u8(part) : part;
  return Buffer.concat(parts.flat(Infinity).map(asBuffer));
}

const offsetIn = (names, name) => bytes(names.slice(0, names.indexOf(name))).length;

// `functions` are { name, address, size }, all global; `sections` maps further names to their bytes.
export function deviceElf({ code, functions, sections = {}, flags = 0x930000, relocatable = false }) {
  const extra = Object.entries(sections).map(([name, data]) => ({ name, type: 1, data }));
  const names = ['', '.text', '.symtab', '.strtab', ...[...extra, ...functions].map(({ name }) => name)];
  const symbols = functions.map(({ name, address, size }) => [
    u32(offsetIn(names, name)),
    0x12,
    0,
    u16(1),
    u64(address),
    u64(size),
  ]);
  const all = [
    { name: '', type: 0, data: bytes() },
    { name: '.text', type: 1, attributes: 6, data: code },
    { name: '.symtab', type: 2, link: 3, data: bytes(Buffer.alloc(24), symbols) },
    { name: '.strtab', type: 3, data: bytes(names) },
    ...extra,
  ];
  let end = 64;
  const table = all.map(({ name, type, attributes = 0, link = 0, data }) => {
    const place = [u64(end), u64(data.length)];
    end += data.length;
    return [u32(offsetIn(names, name)), u32(type), u64(attributes), u64(0), place, u32(link), u32(0), u64(4), u64(0)];
  });
  const identity = [Buffer.from('\x7fELF'), 2, 1, 1, Buffer.alloc(9), u16(relocatable ? 1 : 2), u16(0x1029), u32(1)];
  const layout = [u64(0), u64(0), u64(end), u32(flags), u16(64), u32(0), u16(64), u16(all.length), u16(3)];
  return bytes(
    identity,
    layout,
    all.map(({ data }) => data),
    table,
  );
}

export function sectionOf(elf, wanted) {
  const header = (index) => elf.subarray(Number(elf.readBigUInt64LE(40)) + 64 * index);
  const content = (entry) => elf.subarray(entry.readUInt32LE(24), entry.readUInt32LE(24) + entry.readUInt32LE(32));
  const names = content(header(elf.readUInt16LE(62))).toString('latin1');
  for (let index = 0; index < elf.readUInt16LE(60); index++)
    if (names.startsWith(`${wanted}\0`, header(index).readUInt32LE(0))) return content(header(index));
}

const withLength = (...parts) => bytes(u32(bytes(parts).length), parts);

// DWARF 4 for a function "add". `lines` gives each instruction a line of /project/add.cpp, below 64. Those
// in `inlined` are instead line 7 of a library header, inlined at that line.
export function debugSections(lines, inlined = []) {
  const [UNIT, FUNCTION, CALL] = [1, 2, 3];
  const [name, extent] = [
    [0x03, 0x08],
    [0x11, 0x01, 0x12, 0x06],
  ];
  const abbreviations = bytes(
    [UNIT, 0x11, 1, [0x1b, 0x08], [0x10, 0x17], 0, 0],
    [FUNCTION, 0x2e, 1, name, extent, 0, 0],
    [CALL, 0x1d, 0, name, extent, [0x58, 0x0b], [0x59, 0x0b], 0, 0],
    0,
  );
  const calls = inlined.map((index) => [CALL, 'DataCopy', u64(4 * index), u32(4), 1, lines[index]]);
  const entries = [UNIT, '/project', u32(0), FUNCTION, 'add', u64(0), u32(4 * lines.length), calls, 0, 0];
  const [COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE] = [1, 2, 3, 4];
  const own = lines.map((line, index) => (inlined.includes(index) ? 7 : line));
  const steps = own.map((line, index) => [
    [SET_FILE, inlined.includes(index) ? 2 : 1],
    [ADVANCE_LINE, (line - (own[index - 1] ?? 1)) & 0x7f],
    [COPY, ADVANCE_ADDRESS, 1],
  ]);
  const files = ['/cann/tikcpp/impl', 0, ['add.cpp', 0, 0, 0], ['copy.h', 1, 0, 0], 0];
  const header = withLength(4, 1, 1, -5, 14, 13, [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1], files);
  return {
    '.debug_abbrev': abbreviations,
    '.debug_info': withLength(u16(4), u32(0), 8, entries),
    '.debug_line': withLength(u16(4), header, [0, 9, 2, u64(0)], steps, [0, 1, 1]),
  };
}
