// build-types.mjs FOLDER: the declarations of the JavaScript API, with what each view adds to the report.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import ts from 'typescript';

const folder = process.argv[2];
const sourceOf = (module) => readFileSync(`web/${module}.ts`, 'utf8');

const additions = readdirSync('web/views')
  .sort()
  .map((view) => `views/${view}/types`)
  .filter((module) => existsSync(`web/${module}.ts`) && /interface Report\b/.test(sourceOf(module)));

// Node's resolution needs suffixes. Views take the engine's types through the page's kit, which is not shipped.
function declarationsOf(module) {
  return ts
    .transpileDeclaration(sourceOf(module), {})
    .outputText.replaceAll("'../../kit'", "'../../engine/types'")
    .replace(/(from|module) '(\.[^']*)'/g, "$1 '$2.js'");
}

rmSync(folder, { recursive: true, force: true });
for (const module of ['engine/pipescope', 'engine/error', 'engine/types', ...additions]) {
  mkdirSync(dirname(`${folder}/${module}`), { recursive: true });
  writeFileSync(`${folder}/${module}.d.ts`, declarationsOf(module));
}
const imports = additions.map((module) => `import './${module}.js';\n`);
writeFileSync(`${folder}/index.d.ts`, `${imports.join('')}export * from './engine/pipescope.js';\n`);
