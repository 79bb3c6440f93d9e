import { deflateRawSync, gzipSync } from 'node:zlib';
import { bytes, u16, u32 } from './elf.mjs';

// Each entry is [name, content, overrides].
export function zip(entries) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, content, { method = 8, flags = 0, size = content.length } = {}] of entries) {
    const packed = method === 0 ? content : deflateRawSync(content);
    const checksum = content.length ? gzipSync(content).subarray(-8, -4) : u32(0);
    const fields = [
      u16(20),
      u16(flags),
      u16(method),
      u32(0),
      checksum,
      u32(packed.length),
      u32(size),
      u16(name.length),
      u16(0),
    ];
    directory.push(u32(0x02014b50), u16(20), fields, Buffer.alloc(10), u32(offset), Buffer.from(name));
    bodies.push(bytes(u32(0x04034b50), fields, Buffer.from(name), packed));
    offset += bodies.at(-1).length;
  }
  const counts = [u16(entries.length), u16(entries.length), u32(bytes(directory).length), u32(offset)];
  return bytes(bodies, directory, u32(0x06054b50), u32(0), counts, u16(0));
}
