// The schemas and types as they are published. engine/tests/*_schema.test.mjs hold the engine to closed copies.
import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { inputSets, LAUNCH, writeSet } from '../../engine/tests/support/input_sets.mjs';
import { analyze, root } from '../../engine/tests/support/pipescope.mjs';
import { declaredMembers } from '../../engine/tests/support/schemas.mjs';
import { publishedSchemas } from '../../wasm-build/schemas/schemas.mjs';

const SCHEMAS = publishedSchemas();
const ajv = new Ajv({ strict: true, allErrors: true, schemas: SCHEMAS });

function withAdditions(value) {
  if (Array.isArray(value)) return value.map(withAdditions);
  if (typeof value !== 'object' || value === null) return value;
  return {
    ...Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withAdditions(member)])),
    added_later: 1,
  };
}

function assertFitsWithAdditions(name, value) {
  assert.ok(ajv.validate(`${name}.schema.json`, withAdditions(value)), ajv.errorsText());
}

test('reports fit with the members and values of later releases', () => {
  const reports = Object.entries(inputSets()).map(([name, files]) =>
    analyze(writeSet(name, files), { builds: ['optimised'] }),
  );
  const kinds = new Set(reports.map(({ subject }) => subject.kind));
  assert.deepEqual([...kinds].sort(), ['fusion', 'kernel', 'measured', 'tasks']);
  for (const report of reports)
    assertFitsWithAdditions('report', { ...report, subject: { ...report.subject, kind: 'added later' } });
});

test('so do launches, setups and reviews', () => {
  const setup = { launch: LAUNCH, edits: { blocks: 2 }, scheduler: { count: 2 }, fusion: { kernels: [{ stream: 1 }] } };
  assertFitsWithAdditions('launch', LAUNCH);
  assertFitsWithAdditions('setup', setup);
  assertFitsWithAdditions('review', { model: '', main: { files: [{ path: 'a', bytes: 1 }], setup, figures: {} } });
});

test('the schemas of the report and the launch need no other', () => {
  for (const file of ['report.schema.json', 'launch.schema.json'])
    assert.doesNotThrow(() => new Ajv({ strict: true }).compile(SCHEMAS[file]));
});

test('every member of the report and the setup has a description', () => {
  const members = [...declaredMembers('report'), ...declaredMembers('setup')];
  assert.ok(members.length > 400);
  assert.deepEqual(
    members.filter(([, { description }]) => !description).map(([path]) => path),
    [],
  );
});

// The generated ones take their names from the schemas, so a change there could rename them.
const RELEASED_TYPES = `Basis Chip CodeAnswer CodeLine CodeSummary EventAnswer EventPlace FileEntry FilesAnswer Finding Lane
  PipeUse Pipescope PipescopeError Progress Report Request Run ScheduleSummary Setup Severity Subject TimelineAnswer`;

test("the package's types keep their released names", () => {
  const index = join(root, 'build/npm/types/index.d.ts');
  const program = ts.createProgram([index], { module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)));
  const names = new Set(exported.map(({ name }) => name));
  assert.deepEqual(
    RELEASED_TYPES.split(/\s+/).filter((name) => !names.has(name)),
    [],
  );
});
