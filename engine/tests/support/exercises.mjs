// Asks the engine to judge attempts at an exercise.
import assert from 'node:assert/strict';
import { query, scratch } from './pipescope.mjs';

// For each attempt, the names of the criteria that it misses, with spaces between them.
export function judge(solution, attempts, goal = {}, { builds } = {}) {
  const files = [solution, ...attempts].map((text, index) => scratch(`program${index}`, text));
  const [{ files: listed }] = query([{ query: 'files' }], { files, builds });
  const idOf = (path) => listed.find((file) => file.path === path).id;
  const [solved, ...tried] = files.map((path) => ({ query: 'analyze', files: [idOf(path)], setup: {} }));
  const check = { query: 'check_exercise', solution: 'solution', ...goal };
  const answers = query([{ ...solved, analysis: 'solution' }, ...tried.flatMap((each) => [each, check])], {
    files,
    builds,
  });
  return attempts.map((_, index) => {
    const { criteria, passes, error } = answers[2 * index + 2];
    assert.ok(criteria, answers[2 * index + 1].error ?? error);
    const missed = criteria.filter(({ is_met }) => !is_met).map(({ name }) => name);
    assert.equal(passes, missed.length === 0);
    return missed.join(' ');
  });
}
