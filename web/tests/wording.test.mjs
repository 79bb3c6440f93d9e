import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { looseWordsIn } from '../../wasm-build/loose-words.mjs';

const web = new URL('..', import.meta.url);

// Lessons hold both languages themselves.
const isChecked = (path) => /\.tsx?$/.test(path) && !path.startsWith('views/learn/lessons/');

// The product's name, examples of what to paste, and samples' titles, which the catalogue's check reads from their files.
const ALLOWED = /^(Pipescope$|https:|ub overflow, |t\(sample\.(title|summary)\)$)/;

test('no English in the page escapes the catalogue', () => {
  const paths = readdirSync(web, { recursive: true }).filter(isChecked);
  assert.ok(paths.length > 100);
  const loose = paths.flatMap((path) =>
    looseWordsIn(path, readFileSync(new URL(path, web), 'utf8'))
      .filter((text) => !ALLOWED.test(text))
      .map((text) => `${path}: ${text}`),
  );
  assert.deepEqual(loose, []);
});

test('loose text, labels and translated variables are noticed, and units and code are not', () => {
  const source = `<p class="muted small" title={on ? 'Stop' : t('Play')}>
    Hello {t(name)} {\`\${count} cycles\`} {mhz} MHz <code>make test</code> {kind === 'cube' && t('Cube')}
    <Table columns={[{ title: 'Name' }]} />
  </p>`;
  assert.deepEqual(looseWordsIn('a.tsx', source).sort(), ['Hello', 'Name', 'Stop', 'cycles', 't(name)']);
});
