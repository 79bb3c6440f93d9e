import builtSamples from 'built:samples';
import type { InputFile } from '../engine/messages';
import { textFile } from '../lib/files';
import { receiveFiles } from './opening';

export interface Sample {
  name: string;
  title: string;
  summary: string;
  files: { path: string; text: string }[];
}

export const samples: readonly Sample[] = builtSamples;

export const filesOfSample = ({ files }: Sample): InputFile[] => files.map(({ path, text }) => textFile(path, text));

export const openSample = (sample: Sample): Promise<boolean> =>
  receiveFiles(filesOfSample(sample), { origin: 'sample' });
