// The engine's JavaScript API: engine/include/pipescope.h, on the calling thread, in a browser or in Node.
import { type Failure, PipescopeError } from './error';
import type { FileEntry, Progress, Report, Request, Setup } from './types';
import { loadWasm, readString, type WasmModule } from './wasm';

export { PipescopeError };
export type * from './types';

const COLUMN_ARRAYS = { u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, f64: Float64Array };
type ColumnPlaces = Record<string, { index: number; type: keyof typeof COLUMN_ARRAYS }>;

const outOfMemory = (): PipescopeError => new PipescopeError({ failed: 'memory', error: 'out of memory' });

/** A session: files, and analyses of them. A call that fails throws a PipescopeError and changes nothing. */
export class Pipescope {
  private constructor(
    private readonly wasm: WasmModule,
    private session: number,
  ) {}

  static async open(onProgress?: (progress: Progress) => void): Promise<Pipescope> {
    const wasm = await loadWasm((stage, done, total) => onProgress?.({ stage, done, total }));
    const session = wasm._pipescope_open();
    if (!session) throw outOfMemory();
    wasm._pipescope_forward_progress(session);
    return new Pipescope(wasm, session);
  }

  /**
   * Returns the file's entry, then those of the files inside it. `path` is only a name. `encoding`, such as
   * "gb18030", is that of bytes that hold text, or an archive's names and text, in anything but UTF-8.
   */
  addFile(path: string, content: Uint8Array | string, encoding?: string): FileEntry[] {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    const add = (name: number, stated: number): number =>
      this.withCopy(bytes, (data) =>
        this.wasm._pipescope_add_encoded_file(this.session, name, data, bytes.length, stated),
      );
    const answer = this.withString(path, (name) =>
      encoding && typeof content !== 'string' ? this.withString(encoding, (stated) => add(name, stated)) : add(name, 0),
    );
    return this.readAnswer<{ files: FileEntry[] }>(answer).files;
  }

  /**
   * A tensor, which the setup's `data` names by `path`. With no description, the bytes are those of a .npy file, or raw.
   */
  addArray(path: string, elements: ArrayBufferView, description?: { dtype: string; shape: number[] }): FileEntry {
    const bytes = new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
    const add = (dtype: number, shape: number): number =>
      this.withString(path, (name) =>
        this.withCopy(bytes, (data) =>
          this.wasm._pipescope_add_array(this.session, name, dtype, shape, data, bytes.length, 0),
        ),
      );
    const answer = description
      ? this.withString(description.dtype, (dtype) =>
          this.withString(`[${description.shape.join(', ')}]`, (shape) => add(dtype, shape)),
        )
      : add(0, 0);
    return this.readAnswer<{ files: [FileEntry] }>(answer).files[0];
  }

  /** The engine checks the setup, so it may be any object, such as one read from JSON. */
  analyze(setup: Setup | Record<string, unknown> = {}): Report {
    return this.request<Report>({ query: 'analyze', setup });
  }

  /** Any request of docs/api.md. Columns come as typed arrays, unless it has `columns: 'json'`. */
  request<Answer = Record<string, unknown>>(request: Request): Answer {
    const complete = { columns: 'binary', ...request };
    const address = this.withString(JSON.stringify(complete), (text) =>
      this.wasm._pipescope_request(this.session, text),
    );
    const answer = this.readAnswer<{ columns?: object }>(address);
    if (complete.columns === 'binary' && answer.columns && !Array.isArray(answer.columns))
      answer.columns = this.readColumns(answer.columns as ColumnPlaces);
    return answer as Answer;
  }

  /** As `request`, for an export. Its UTF-8 goes to `write` in pieces, which are yours to keep, and not to `text`. */
  stream<Answer = Record<string, unknown>>(request: Request, write: (piece: Uint8Array) => void): Answer {
    if (!this.session) throw new Error('The session is closed.');
    // An exception must not pass through the engine, which would be left in the middle of its work.
    const thrown: unknown[] = [];
    this.wasm.onText = (address, size) => {
      try {
        write(this.wasm.HEAPU8.slice(address, address + size));
      } catch (error) {
        thrown.push(error);
      }
      return thrown.length;
    };
    this.wasm._pipescope_forward_text(this.session, 1);
    try {
      return this.request<Answer>(request);
    } catch (error) {
      throw thrown.length > 0 ? thrown[0] : error;
    } finally {
      this.wasm._pipescope_forward_text(this.session, 0);
    }
  }

  close(): void {
    this.wasm._pipescope_close(this.session);
    this.session = 0;
  }

  private withString(text: string, use: (address: number) => number): number {
    return this.withCopy(new TextEncoder().encode(text), use);
  }

  // The copy ends in a zero byte, so it also serves as a C string.
  private withCopy(bytes: Uint8Array, use: (address: number) => number): number {
    if (!this.session) throw new Error('The session is closed.');
    const address = this.wasm._malloc(bytes.length + 1);
    if (!address) throw outOfMemory();
    this.wasm.HEAPU8.set(bytes, address);
    this.wasm.HEAPU8[address + bytes.length] = 0;
    const result = use(address);
    this.wasm._free(address);
    return result;
  }

  private readAnswer<Answer>(address: number): Answer {
    const answer = JSON.parse(readString(this.wasm, address)) as Partial<Failure>;
    if (typeof answer.failed === 'string') throw new PipescopeError(answer as Failure);
    return answer as Answer;
  }

  private readColumns(places: ColumnPlaces): Record<string, ArrayBufferView> {
    const columns: Record<string, ArrayBufferView> = {};
    for (const [name, { index, type }] of Object.entries(places)) {
      this.withCopy(new Uint8Array(4), (sizeAddress) => {
        const address = this.wasm._pipescope_column(this.session, index, sizeAddress);
        const { buffer } = this.wasm.HEAPU8;
        const size = new DataView(buffer).getUint32(sizeAddress, true);
        columns[name] = new COLUMN_ARRAYS[type](buffer.slice(address, address + size));
        return address;
      });
    }
    return columns;
  }
}
