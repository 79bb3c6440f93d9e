// Random sequences of actions, beside a plain record of what the user wrote and set.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { regularTrace } from '../../e2e/support/timeline.mjs';
import { unpack } from '../../engine/tests/support/review.mjs';
import { holderOf } from '../workspace/builds.ts';
import { activeOf, close, inOrder, openDocument, show } from '../workspace/documents.ts';
import { EMPTY } from '../workspace/documents.ts';
import { addDraft, addFiles, attach, compareWith, deleteComment, editSetup, setDraft } from '../workspace/edits.ts';
import { swapSides } from '../workspace/edits.ts';
import { record, redo, startingAt, undo } from '../workspace/history.ts';
import { openListing } from '../workspace/opening.ts';
import { sharedOf } from '../workspace/sharing.ts';
import { fromStored, toStored } from '../workspace/stored.ts';
import { file, kernelFile, launchFile, linkTo, listed } from './support/workspaces.mjs';

const [SEEDS, STEPS] = [40, 80];

const KERNELS = [
  ['add.s', ['add']],
  ['add_v2.s', ['add']],
  ['mul.s', ['mul']],
  ['out/lib.s', ['first', 'second']],
  ['out/entry.s', ['entry']],
];
const marks = new Map();
const VERSIONS = KERNELS.map(([path, names], index) =>
  [1, 2].map((version) => {
    const made = kernelFile(path, names, `kernel ${index} build ${version}`);
    return marks.set(made, `<kernel ${index} build ${version}>`) && made;
  }),
);
const TRACES = ['alpha', 'beta'].map((name) => {
  const made = file(`out/${name}/trace.json`, regularTrace({ cores: 1, turns: 1 }).replace('VADD', `mark_${name}`));
  return marks.set(made, `mark_${name}`) && made;
});
const SOURCE = file('notes.cpp', '#include "a.h"\n');
const LAUNCH = launchFile('launch.json', { blocks: 5 });

function randomOf(seed) {
  let state = seed * 2654435761;
  const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  return { below, pick: (list) => list[below(list.length)] };
}

// For each document: its comments, its draft, and the block count that was typed on either side.
const workOf = ({ documents }) =>
  Object.fromEntries(
    documents
      .map(({ id, comments, draft, build, baseline }) => [
        id,
        [comments.map(({ text }) => text), draft, build.setup.edits?.blocks, baseline?.setup.edits?.blocks],
      ])
      .filter(([, [texts, ...rest]]) => texts.length > 0 || rest.some(Boolean)),
  );

const [COMMENTS, DRAFT, BLOCKS, OLD_BLOCKS] = [0, 1, 2, 3];

// Each gives an action, and changes `own`, the active document's record, as the user would expect.
const MOVES = {
  drop({ below, pick }) {
    const files = [...VERSIONS.map(pick), ...TRACES, SOURCE].filter(() => below(3) === 0);
    return files.some((input) => marks.has(input)) && openListing(listed(...files));
  },
  link: ({ pick }) => openDocument(listed(pick(pick(VERSIONS))).builds[0], { origin: 'link' }),
  show: ({ pick }, { documents }) => documents.length > 0 && show(pick(documents).id),
  source: (_, { activeId }) => addFiles(activeId, [SOURCE]),
  type: (_, { activeId }, own, text) => setDraft(activeId, (own[DRAFT] = text)),
  comment(_, { activeId }, own, text) {
    own[COMMENTS].push(text);
    own[DRAFT] = '';
    return inOrder(setDraft(activeId, text), addDraft(activeId));
  },
  uncomment({ below }, { activeId }, own) {
    const index = below(own[COMMENTS].length);
    return own[COMMENTS].splice(index, 1).length > 0 && deleteComment(activeId, index);
  },
  edit: ({ below }, { activeId }, own) => editSetup(activeId, { edits: { blocks: (own[BLOCKS] = 1 + below(9)) } }),
  launch(_, { activeId }, own) {
    own[BLOCKS] = undefined;
    return attach(activeId, { files: [LAUNCH], isLaunch: true });
  },
  compare({ pick }, { activeId, documents }, own) {
    const { build } = pick(documents.filter((document) => document.build.subject.kind !== 'fusion')) ?? {};
    own[OLD_BLOCKS] = build?.setup.edits?.blocks;
    return compareWith(activeId, build);
  },
  swap(_, workspace, own) {
    if (activeOf(workspace)?.baseline) [own[BLOCKS], own[OLD_BLOCKS]] = [own[OLD_BLOCKS], own[BLOCKS]];
    return swapSides(workspace.activeId);
  },
  close(_, { activeId }, own) {
    own.splice(0, own.length, [], '', undefined, undefined);
    return close(activeId);
  },
};

// A fused kernel is made of the others, so it is the one document that holds their bytes.
function checkLink(workspace, { below }) {
  const document = activeOf(workspace);
  if (!document || [document.build, document.baseline].some((build) => build?.subject.kind === 'fusion')) return 0;
  const choices = { withoutBaseline: below(2) === 0 };
  const { plain } = unpack(linkTo(sharedOf(workspace, document, choices), false));
  const sides = [document.build, !choices.withoutBaseline && document.baseline].filter(Boolean);
  const expected = new Set(sides.map((build) => marks.get(holderOf(build))));
  assert.deepEqual(new Set([...marks.values()].filter((mark) => plain.includes(mark))), expected);
  const own = [...document.comments.map(({ text }) => text), document.draft].filter(Boolean);
  assert.deepEqual(plain.toString('latin1').match(/remark \d+/g) ?? [], own);
  return 1;
}

function reloaded(workspace) {
  const keys = new Map();
  const stored = toStored(workspace, (input) => keys.set(input, keys.get(input) ?? String(keys.size)).get(input));
  return fromStored(JSON.parse(JSON.stringify(stored)), new Map([...keys].map(([input, key]) => [key, input])));
}

test('no comment or edit is lost, and no link holds the bytes or the words of another document', () => {
  let links = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = randomOf(seed);
    let history = startingAt(EMPTY);
    // What was expected after each step; `at` moves back with Undo.
    let [expected, at] = [[{}], 0];
    for (let step = 0; step < STEPS; step++) {
      const name = random.pick([...Object.keys(MOVES), 'drop', 'show', 'comment', 'edit', 'undo', 'undo', 'redo']);
      const { activeId } = history.present;
      if (name === 'undo') [history, at] = [undo(history), Math.max(0, at - 1)];
      else if (name === 'redo') [history, at] = [redo(history), Math.min(expected.length - 1, at + 1)];
      else if (activeId !== undefined || name === 'drop') {
        const next = structuredClone(expected[at]);
        const own = (next[activeId] ??= [[], '', undefined, undefined]);
        const action = MOVES[name](random, history.present, own, `remark ${step}`);
        if (own[COMMENTS].length === 0 && !own.slice(1).some(Boolean)) delete next[activeId];
        if (action) history = record(history, { action, label: name === 'show' ? undefined : name });
        if (action && name !== 'show') expected = [...expected.slice(0, ++at), next];
      }
      assert.deepEqual(workOf(history.present), expected[at], `seed ${seed}, step ${step}: ${name}`);
      if (step % 8 === 7) links += checkLink(history.present, random);
    }
    assert.deepEqual(workOf(reloaded(history.present)), expected[at], `seed ${seed}: reload`);
    for (; at >= 0; at--, history = undo(history)) assert.deepEqual(workOf(history.present), expected[at]);
  }
  assert.ok(links > SEEDS * 4, `only ${links} links were checked`);
});
