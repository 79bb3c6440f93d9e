// The worker's whole program: one session, which answers the page's calls.
import { type Failure, messageOf, PipescopeError } from './error';
import type { Call, Reply } from './messages';
import { Pipescope, type Request } from './pipescope';

const PROGRESS_INTERVAL_MS = 80;

const reply = (message: Reply, transfer: Transferable[] = []): void => postMessage(message, { transfer });

let lastProgress = 0;
const opening = Pipescope.open((progress) => {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  reply({ progress });
});

function failureOf(error: unknown): Failure {
  if (!(error instanceof PipescopeError)) return { failed: 'crash', error: messageOf(error) };
  return {
    failed: error.kind,
    error: error.message,
    line: error.line,
    column: error.column,
    is_foreign: error.isForeign,
  };
}

// The browser keeps a Blob outside the worker's memory, and on disk if it is large.
function withBlob(session: Pipescope, request: Request): object {
  const pieces: Blob[] = [];
  const answer = session.stream(request, (piece) => pieces.push(new Blob([piece as Uint8Array<ArrayBuffer>])));
  return { ...answer, blob: new Blob(pieces) };
}

onmessage = async ({ data: call }: MessageEvent<Call>) => {
  try {
    const session = await opening;
    if ('file' in call) return reply({ answer: session.addFile(call.file.path, call.file.bytes, call.file.encoding) });
    if (call.asBlob) return reply({ answer: withBlob(session, call.request) });
    const answer = session.request<{ columns?: object }>(call.request);
    const columns = Object.values(answer.columns ?? {}).filter((column) => ArrayBuffer.isView(column));
    reply(
      { answer },
      columns.map((column) => column.buffer as ArrayBuffer),
    );
  } catch (error) {
    reply({ failure: failureOf(error) });
  }
};
