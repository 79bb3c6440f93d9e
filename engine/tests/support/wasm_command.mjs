// Runs build/pipescope.cjs inside this process, with fresh memory each time. Starting Node and compiling the
// WebAssembly again would take far longer than most commands do.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';

const require = createRequire(import.meta.url);
const EMBEDDED = /(?<=data:application\/octet-stream;base64,)AGFzbQ[\w+/=]+/;

function load(path) {
  const text = fs.readFileSync(path, 'utf8');
  const parameters = ['Module', 'require', 'process', 'module', '__dirname', '__filename'];
  return {
    code: new WebAssembly.Module(Buffer.from(text.match(EMBEDDED)[0], 'base64')),
    start: compileFunction(text.replace(EMBEDDED, ''), parameters, { filename: path }),
  };
}

// Node's `fs`, but with the standard streams in memory.
function redirected(input, outputs) {
  let consumed = 0;
  return {
    ...fs,
    closeSync(descriptor) {
      if (descriptor > 2) fs.closeSync(descriptor);
    },
    readSync(descriptor, buffer, offset, length, position) {
      if (descriptor !== 0) return fs.readSync(descriptor, buffer, offset, length, position);
      const part = input.subarray(consumed, consumed + length);
      buffer.set(part, offset);
      consumed += part.length;
      return part.length;
    },
    writeSync(descriptor, buffer, offset, length, position) {
      if (!outputs[descriptor]) return fs.writeSync(descriptor, buffer, offset, length, position);
      outputs[descriptor].push(Buffer.from(buffer.subarray(offset, offset + length)));
      return length;
    },
  };
}

let loaded;

// Returns what `spawnSync` would. A trap is thrown.
export function runWasmCommand(path, args, { input, cwd }) {
  const { code, start } = (loaded ??= load(path));
  const outputs = { 1: [], 2: [] };
  const modules = { fs: redirected(Buffer.from(input), outputs), tty: { isatty: () => false } };
  let status;
  const ownProcess = Object.create(process, {
    argv: { value: [process.execPath, path, ...args] },
    on: { value() {} },
    exitCode: { value: undefined, writable: true },
    exit: { value() {} },
  });
  const Module = {
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(code, imports);
      receive(instance, code);
      return instance.exports;
    },
    onExit: (given) => (status = given),
  };
  const before = process.cwd();
  process.chdir(cwd);
  try {
    start(Module, (name) => modules[name] ?? require(name), ownProcess, {}, dirname(path), path);
  } catch (error) {
    if (error.name !== 'ExitStatus') throw error;
  } finally {
    process.chdir(before);
  }
  return { status, stdout: Buffer.concat(outputs[1]).toString(), stderr: Buffer.concat(outputs[2]).toString() };
}
