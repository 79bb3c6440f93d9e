// generate-types.mjs FOLDER/NAME.d.ts: TypeScript's types for NAME.schema.json and what it refers to.
// A definition's type is named after its `title`, or else its key.
import { compile } from 'json-schema-to-typescript';
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { closedSchemas, SCHEMA_FOLDER } from './schemas.mjs';

const target = process.argv[2];
const name = basename(target, '.d.ts');
const file = `${name}.schema.json`;

// Beside a description, a reference would get a numbered copy of its type.
const isolateReference = (_key, node) =>
  node?.$ref && node.description ? { description: node.description, allOf: [{ $ref: node.$ref }] } : node;

const schemas = JSON.parse(JSON.stringify(closedSchemas()), isolateReference);
for (const [path, schema] of Object.entries(schemas)) schema.title = basename(path, '.schema.json');

const types = await compile(schemas[file], name, {
  bannerComment: `// Generated from ${file}.`,
  strictIndexSignatures: true,
  cwd: SCHEMA_FOLDER,
  $refOptions: { resolve: { file: { read: ({ url }) => schemas[basename(url)] } } },
});
writeFileSync(target, types);
