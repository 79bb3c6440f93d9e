// Tiling headers, and what the engine makes of them.
import assert from 'node:assert/strict';
import { query } from './pipescope.mjs';

// A field is "type, name"; or "type, length, name" for an array; or "struct Type, name".
export function macroStruct(name, ...fields) {
  const line = (field) =>
    field.startsWith('struct ')
      ? `TILING_DATA_FIELD_DEF_STRUCT(${field.slice('struct '.length)});`
      : `TILING_DATA_FIELD_DEF${field.split(',').length > 2 ? '_ARR' : ''}(${field});`;
  return [`BEGIN_TILING_DATA_DEF(${name})`, ...fields.map(line), 'END_TILING_DATA_DEF;', ''].join('\n');
}

export const layoutOf = ({ fields }) => fields.map(({ name, type, offset }) => `${name} ${type} ${offset}`).join(', ');

// A case is a text, what `show` must give or a pattern for the refusal, and any further members of the request.
export function expectAll(cases, show) {
  const answers = query(cases.map(([text, , more]) => ({ query: 'tiling_struct', text, ...more })));
  cases.forEach(([text, expected], index) => {
    const answer = answers[index];
    if (expected instanceof RegExp)
      assert.match(answer.error ?? `read as ${show(answer)}`, expected, `${text}\n${answer.error}`);
    else assert.equal(answer.error ?? show(answer), expected);
  });
}
