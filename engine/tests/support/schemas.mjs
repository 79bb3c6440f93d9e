// Checks JSON against closed copies of docs/schemas. A reader passes over unknown members, but we must write none.
import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { closedSchemas } from '../../../wasm-build/schemas/schemas.mjs';

const SCHEMAS = closedSchemas();
// Each test file compiles them again, so that is kept short. e2e/packages/schemas.test.mjs checks the schemas.
const QUICK_START = { validateSchema: false, meta: false, inlineRefs: false, code: { optimize: false } };
const ajv = new Ajv({ schemas: SCHEMAS, allErrors: true, ...QUICK_START });

const describe = ({ instancePath, message, params: { additionalProperty } }) =>
  additionalProperty ? `${instancePath}/${additionalProperty} is not declared` : `${instancePath} ${message}`.trim();

// `name` is "report", "setup", "launch" or "review".
export function misfits(name, value) {
  const isValid = ajv.getSchema(`${name}.schema.json`);
  return isValid(value) ? [] : [...new Set(isValid.errors.map(describe))];
}

export function assertFits(name, value, title) {
  const found = misfits(name, value);
  assert.ok(found.length === 0, `${title} does not fit docs/schemas/${name}.schema.json:\n${found.join('\n')}`);
}

// A path is written as in "run.data_branches[].taken".
const memberPath = (path, key) => (path ? `${path}.${key}` : key);

// Every member that a schema declares, as [path, its schema]. A definition inside itself is not entered again.
export function declaredMembers(name) {
  function* visit(node, file, path, entered) {
    if (node.$ref && !entered.includes(node.$ref)) {
      const [target, pointer] = node.$ref.split('#/definitions/');
      const schema = SCHEMAS[target || file];
      yield* visit(pointer ? schema.definitions[pointer] : schema, target || file, path, [...entered, node.$ref]);
    }
    for (const choice of node.anyOf ?? []) yield* visit(choice, file, path, entered);
    if (node.items) yield* visit(node.items, file, `${path}[]`, entered);
    for (const [key, member] of Object.entries(node.properties ?? {})) {
      yield [memberPath(path, key), member];
      yield* visit(member, file, memberPath(path, key), entered);
    }
  }
  const file = `${name}.schema.json`;
  return [...visit(SCHEMAS[file], file, '', [])];
}

function pathsIn(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [
    memberPath(path, key),
    ...pathsIn(member, memberPath(path, key)),
  ]);
}

// The paths of the declared members that none of the values has. `same` gives one path for those that count as one.
export function unusedMembers(name, values, same = (path) => path) {
  const used = new Set(values.flatMap((value) => pathsIn(value, '').map(same)));
  return declaredMembers(name)
    .map(([path]) => path)
    .filter((path) => !used.has(same(path)));
}
