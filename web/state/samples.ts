import builtSamples from 'built:samples';
import { textFile } from '../lib/files';
import { openFiles, sampleFiles } from './opening';

export interface Sample {
  name: string;
  title: string;
  summary: string;
  files: { path: string; text: string }[];
}

export const samples: readonly Sample[] = builtSamples;

export function openSample(sample: Sample): Promise<boolean> {
  const files = sample.files.map(({ path, text }) => textFile(path, text));
  for (const file of files) sampleFiles.add(file);
  return openFiles(files);
}
