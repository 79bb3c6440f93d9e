// The WebAssembly module as Emscripten presents it. Numbers that are not sizes are addresses in its memory.
import createModule from 'built:glue';
import gzippedBase64 from 'built:wasm';

export interface WasmModule {
  HEAPU8: Uint8Array<ArrayBuffer>;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _pipescope_open(): number;
  _pipescope_close(session: number): void;
  _pipescope_add_encoded_file(session: number, path: number, bytes: number, size: number, encoding: number): number;
  _pipescope_add_array(
    session: number,
    path: number,
    dtype: number,
    shape: number,
    bytes: number,
    size: number,
    borrows: number,
  ): number;
  _pipescope_request(session: number, json: number): number;
  _pipescope_column(session: number, index: number, size: number): number;
  _pipescope_forward_progress(session: number): void;
  _pipescope_forward_text(session: number, forwards: number): void;
  /** Ours to set. Anything but 0 makes the request fail. */
  onText?: (address: number, size: number) => number;
}

function inflateBinary(): Promise<ArrayBuffer> {
  const characters = atob(gzippedBase64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

export function readString({ HEAPU8 }: WasmModule, address: number): string {
  return new TextDecoder().decode(HEAPU8.subarray(address, HEAPU8.indexOf(0, address)));
}

export async function loadWasm(onProgress: (stage: string, done: number, total: number) => void): Promise<WasmModule> {
  const wasm: WasmModule = await createModule({
    wasmBinary: await inflateBinary(),
    onProgress: (stage, done, total) => onProgress(readString(wasm, stage), done, total),
  });
  return wasm;
}
