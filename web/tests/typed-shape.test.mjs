import assert from 'node:assert/strict';
import { test } from 'node:test';
import { REFUSED_SHAPES, SHAPE_FORMS } from '../../engine/tests/support/typed_shapes.mjs';
import { readShape, shapeOf } from '../lib/typed-shape.ts';

test('a shape is read as people write it, and so is what the box then shows', () => {
  for (const [text, shape] of SHAPE_FORMS) {
    const { value } = readShape(text);
    assert.deepEqual(shapeOf(value), shape, text);
    assert.equal(readShape(value).value, value);
  }
});

test('a shape with two readings, or with none, is refused with the cause', () => {
  for (const [text, cause] of REFUSED_SHAPES) assert.match(readShape(text).refusal, cause, text);
});
