import builtSamples from 'built:samples';
import type { InputFile } from '../engine/messages';
import { textFile } from '../lib/files';
import { receiveFiles } from './opening';

type SampleFile = { path: string; text: string } | { path: string; base64: string };

export interface Sample {
  name: string;
  title: string;
  summary: string;
  files: SampleFile[];
}

export const samples: readonly Sample[] = builtSamples;

const inputFile = (file: SampleFile): InputFile =>
  'text' in file
    ? textFile(file.path, file.text)
    : { path: file.path, bytes: Uint8Array.from(atob(file.base64), (character) => character.charCodeAt(0)) };

export const filesOfSample = ({ files }: Sample): InputFile[] => files.map(inputFile);

export const openSample = (sample: Sample): Promise<boolean> =>
  receiveFiles(filesOfSample(sample), { origin: 'sample' });
