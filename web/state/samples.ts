import builtSamples from 'built:samples';
import { textFile } from '../lib/files';
import { openFiles } from './opening';

export interface Sample {
  name: string;
  title: string;
  summary: string;
  files: { path: string; text: string }[];
}

export const samples: readonly Sample[] = builtSamples;

export function openSample(sample: Sample): Promise<boolean> {
  return openFiles(sample.files.map(({ path, text }) => textFile(path, text)));
}
