// Finds the samples that the page embeds. In samples/, all that is named NAME or NAME.* is one sample,
// and NAME.about.json gives its {"title", "summary", "order"}.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

function filesAt(folder, path) {
  const place = join(folder, path);
  if (!statSync(place).isDirectory()) return [{ path, text: readFileSync(place, 'utf8') }];
  return readdirSync(place)
    .sort()
    .flatMap((name) => filesAt(folder, `${path}/${name}`));
}

const sampleName = (entry) => entry.split('.')[0];

export function listSamples(folder) {
  const entries = existsSync(folder) ? readdirSync(folder).sort() : [];
  const inputs = entries.filter((entry) => !/^\.|\.(md|about\.json)$/.test(entry));
  const samples = [...new Set(inputs.map(sampleName))].map((name) => {
    const about = join(folder, `${name}.about.json`);
    return {
      name,
      title: name,
      summary: '',
      order: 100,
      ...(existsSync(about) && JSON.parse(readFileSync(about, 'utf8'))),
      files: inputs.filter((entry) => sampleName(entry) === name).flatMap((entry) => filesAt(folder, entry)),
    };
  });
  return samples.sort((a, b) => a.order - b.order);
}
