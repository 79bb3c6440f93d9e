// Finds the samples that the page embeds. In samples/, all that is named NAME or NAME.* is one sample,
// and NAME.about.json gives its {"title", "summary", "order"}. If that names a file as "built", the page gets it
// in place of its sources.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

function filesAt(folder, path) {
  const place = join(folder, path);
  if (!statSync(place).isDirectory()) return [{ path, text: readFileSync(place, 'utf8') }];
  return readdirSync(place)
    .sort()
    .flatMap((name) => filesAt(folder, `${path}/${name}`));
}

const builtFile = (place) => ({ path: basename(place), base64: readFileSync(place, 'base64') });

const sampleName = (entry) => entry.split('.')[0];

export function listSamples(folder) {
  const entries = existsSync(folder) ? readdirSync(folder).sort() : [];
  const inputs = entries.filter((entry) => !/^\.|\.(md|about\.json)$/.test(entry));
  const samples = [...new Set(inputs.map(sampleName))].map((name) => {
    const aboutPath = join(folder, `${name}.about.json`);
    const { built, ...about } = existsSync(aboutPath) ? JSON.parse(readFileSync(aboutPath, 'utf8')) : {};
    const files = built
      ? [builtFile(join(folder, '..', built))]
      : inputs.filter((entry) => sampleName(entry) === name).flatMap((entry) => filesAt(folder, entry));
    return { name, title: name, summary: '', order: 100, ...about, files };
  });
  return samples.sort((a, b) => a.order - b.order);
}
