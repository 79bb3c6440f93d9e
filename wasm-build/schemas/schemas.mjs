// The schemas of docs/schemas. They refer to each other by file name.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SCHEMA_FOLDER = fileURLToPath(new URL('../../docs/schemas', import.meta.url));

function readAll(reviver) {
  const read = (file) => JSON.parse(readFileSync(join(SCHEMA_FOLDER, file), 'utf8'), reviver);
  const files = readdirSync(SCHEMA_FOLDER).filter((file) => file.endsWith('.schema.json'));
  return Object.fromEntries(files.map((file) => [file, read(file)]));
}

function close(_key, node) {
  if (node?.type === 'object' && node.properties) return { additionalProperties: false, ...node };
  return Array.isArray(node?.examples) ? { ...node, enum: node.examples } : node;
}

// By file name. They leave room for the members and values of later releases.
export const publishedSchemas = () => readAll();

// This release exactly: an object has only the members that are declared, and `examples` lists every value.
export const closedSchemas = () => readAll(close);
