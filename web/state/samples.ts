import builtSamples from 'built:samples';
import type { InputFile } from '../engine/messages';
import { textFile } from '../lib/files';
import { openFiles, sampleFiles } from './opening';

export interface Sample {
  name: string;
  title: string;
  summary: string;
  files: { path: string; text: string }[];
}

export const samples: readonly Sample[] = builtSamples;

export const filesOfSample = ({ files }: Sample): InputFile[] => files.map(({ path, text }) => textFile(path, text));

export function openSample(sample: Sample): Promise<boolean> {
  const files = filesOfSample(sample);
  for (const file of files) sampleFiles.add(file);
  return openFiles(files);
}
