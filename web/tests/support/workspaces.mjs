// Workspaces made as the page makes them, with the engine in Node and no browser.
import { Pipescope } from '../../../build/pipescope.mjs';
import { recipeOf } from '../../workspace/builds.ts';
import { listingOf } from '../../workspace/listing.ts';

const session = await Pipescope.open();
const ids = new Map();

export const file = (path, text) => ({ path, bytes: new TextEncoder().encode(text) });

// `mark` is in its constant data, so it shows wherever its bytes go.
export const kernelFile = (path, names, mark = path) =>
  file(
    path,
    `${names.map((name) => `.kernel ${name}, vector\nMOV X1, ${mark.length}\nEND\n`).join('')}
.section ".rodata", type=1, flags=0x2, align=8, address=0x1000
    .hex "${Buffer.from(`<${mark}>\0`).toString('hex')}"\n`,
  );

export const launchFile = (path, members) => file(path, JSON.stringify({ version: 1, ...members }));

function idOf(input) {
  if (!ids.has(input)) ids.set(input, session.addFile(input.path, input.bytes)[0].id);
  return ids.get(input);
}

export function listed(...files) {
  const answer = session.request({ query: 'documents', files: files.map(idOf) });
  return listingOf(answer, new Map(files.map((input) => [idOf(input), input])));
}

export function analysed(build, analysis = 'main') {
  const { files, setup } = recipeOf(build);
  return session.request({ query: 'analyze', analysis, files: files.map(idOf), setup });
}

export function linkTo({ build, baseline, title, comments }, withSource) {
  analysed(build);
  if (baseline) analysed(baseline, 'baseline');
  const sides = { main: 'main', baseline: baseline && 'baseline' };
  return session.request({ query: 'review_make', ...sides, title, comments, with_source: withSource }).link;
}
