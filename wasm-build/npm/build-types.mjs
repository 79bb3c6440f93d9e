// build-types.mjs FOLDER: the declarations of the JavaScript API, with the types that the schemas give.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import ts from 'typescript';

const folder = process.argv[2];

// Node's resolution needs suffixes.
function declarationsOf(module) {
  return ts
    .transpileDeclaration(readFileSync(`web/engine/${module}.ts`, 'utf8'), {})
    .outputText.replaceAll("'../../build/types/", "'./")
    .replace(/from '(\.[^']*)'/g, "from '$1.js'");
}

rmSync(folder, { recursive: true, force: true });
cpSync('build/types', folder, { recursive: true });
for (const module of ['pipescope', 'error', 'types']) writeFileSync(`${folder}/${module}.d.ts`, declarationsOf(module));
writeFileSync(`${folder}/index.d.ts`, "export * from './pipescope.js';\n");
