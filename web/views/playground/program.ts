// From the text in the editor to an analysis, as one types.
import { useEffect, useState } from 'preact/hooks';
import { analyseIn, catalogue, closeAnalysis, engine, type Report, type Setup, textFile } from '../../kit';

const TYPING_PAUSE_MS = 250;
// Low enough that a loop with no end answers at once.
export const USUAL_INSTRUCTION_LIMIT = 1_000_000;

export interface Source {
  /** A name that ends in ".s" is assembly. */
  path: string;
  text: string;
  setup?: Setup;
}

export interface ListedLine {
  line: number;
  instructions: { address: string; word: string; text: string; pipe: string }[];
}

export interface Failure {
  message: string;
  line?: number;
  column?: number;
}

export interface Program {
  /** Of the last text that could be analysed. */
  good?: { report: Report; listing: ListedLine[] };
  failure?: Failure;
  /** Whether `good` or `failure` is about the text as it is now. */
  isSettled: boolean;
}

export const isAssembly = ({ path }: Source): boolean => path.endsWith('.s');

export function lineAt(listing: readonly ListedLine[], address: string | undefined): number | undefined {
  return address === undefined
    ? undefined
    : listing.find(({ instructions }) => instructions.some((each) => each.address === address))?.line;
}

async function build(analysisId: string, source: Source, signal: AbortSignal): Promise<Omit<Program, 'isSettled'>> {
  const { path, text, setup } = source;
  const { errors = [], listing = [] } = isAssembly(source)
    ? await engine.request<{ errors: Failure[]; listing?: ListedLine[] }>(
        { query: 'assemble', name: path, text },
        { signal },
      )
    : {};
  if (errors.length > 0) return { failure: errors[0] };
  signal.throwIfAborted();
  const recipe = { files: [textFile(path, text)], setup: { instruction_limit: USUAL_INSTRUCTION_LIMIT, ...setup } };
  return { good: { report: (await analyseIn(analysisId, recipe)).report, listing } };
}

/** Keeps the source's analysis under this id. Give undefined for none. */
export function useProgram(analysisId: string, source: Source | undefined): Program {
  const [built, setBuilt] = useState<Omit<Program, 'isSettled'> & { text?: string }>({});
  useEffect(() => () => closeAnalysis(analysisId), [analysisId]);
  useEffect(() => {
    if (!source) return setBuilt({});
    const wanted = new AbortController();
    const run = async (): Promise<void> => {
      const result = await build(analysisId, source, wanted.signal).catch(({ message }: Error) => ({
        good: undefined,
        failure: { message },
      }));
      // An overtaken analysis that did finish is held, so it is the last good one.
      if (result.good || !wanted.signal.aborted)
        setBuilt(({ good }) => ({ good: result.good ?? good, failure: result.failure, text: source.text }));
    };
    const timer = setTimeout(() => void run(), built.text === undefined ? 0 : TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [analysisId, source?.text, JSON.stringify(source?.setup), catalogue.value]);
  return { ...built, isSettled: built.text === source?.text };
}
