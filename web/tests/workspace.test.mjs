// The actions on a workspace.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { zip } from '../../engine/tests/support/zip.mjs';
import { basicInfo, PIPE_TABLE } from '../../engine/tests/support/profiles.mjs';
import { filesOf } from '../workspace/builds.ts';
import { activeOf, changeView, close, closeAll, EMPTY, enter, goTo, inOrder } from '../workspace/documents.ts';
import { openDocument, openPage, show, visitedOf } from '../workspace/documents.ts';
import { addDraft, ancestorsOf, attach, chooseSubject, compareWith, deleteComment } from '../workspace/edits.ts';
import { editSetup, extend, lookInside, setDraft, swapSides } from '../workspace/edits.ts';
import { record, redo, startingAt, trimmed, undo } from '../workspace/history.ts';
import { namesOf } from '../workspace/names.ts';
import { openListing, openSeparately, place, takeAsNewBuild } from '../workspace/opening.ts';
import { sharedOf } from '../workspace/sharing.ts';
import { fromStored, toStored } from '../workspace/stored.ts';
import { analysed, file, kernelFile, launchFile, listed } from './support/workspaces.mjs';

const [ADD, NEW_ADD] = ['old', 'newer'].map((mark) => kernelFile('add.s', ['add'], mark));
const MUL = kernelFile('mul.s', ['mul']);
const LIBRARY = kernelFile('lib.s', ['first', 'second']);
const FOUR_BLOCKS = launchFile('launch.json', { blocks: 4 });
const SOURCE = file('add.cpp', '#include "a.h"\n');
const EDITS = { edits: { blocks: 3 } };

const drop = (...files) => openListing(listed(...files));
const after = (...actions) => inOrder(...actions)(EMPTY);
const comment = (id, text, pin) => inOrder(setDraft(id, text), addDraft(id, pin));
const pathsOf = ({ build }) => filesOf(build).map(({ path }) => path);
const textsOf = ({ comments }) => comments.map(({ text }) => text);
const blocksOf = ({ build }) => analysed(build).run.blocks;
const kernelsOf = ({ documents }) => documents.filter(({ build }) => build.subject.kind === 'kernel');
const worked = inOrder(drop(ADD, FOUR_BLOCKS), editSetup(1, EDITS), comment(1, 'why?'));

test('each subject of a drop is a document, with its own files and the shared ones', () => {
  const workspace = after(drop(ADD, MUL, SOURCE, launchFile('mul.launch.json', { blocks: 4 })));
  assert.deepEqual(kernelsOf(workspace).map(pathsOf), [
    ['add.cpp', 'add.s'],
    ['add.cpp', 'mul.s', 'mul.launch.json'],
  ]);
  assert.deepEqual(kernelsOf(workspace).map(blocksOf), [1, 4]);
  assert.equal(activeOf(workspace).build.subject.title, 'mul', 'the one with a launch is shown');
});

test('another kernel starts clean, and the first is whole on return', () => {
  const other = after(worked, compareWith(1, listed(MUL).builds[0]), drop(LIBRARY));
  const { comments, baseline, build } = activeOf(other);
  assert.deepEqual([comments, baseline, build.launch, build.setup.edits], [[], undefined, [], undefined]);
  const back = activeOf(show(1)(other));
  assert.deepEqual([textsOf(back), blocksOf(back), back.baseline.subject.title], [['why?'], 3, 'mul']);
});

test('a package with sources is given to no kernel of another, where a copy would hide the one that is meant', () => {
  const packed = (path, ...files) => ({
    path,
    bytes: zip(files.map((inner) => [inner.path, Buffer.from(inner.bytes)])),
  });
  const workspace = after(drop(packed('a.zip', ADD, SOURCE), packed('b.zip', MUL, SOURCE)));
  assert.deepEqual(kernelsOf(workspace).map(pathsOf), [['a.zip'], ['b.zip']]);
});

test('a launch that fits several kernels is given to none until the user says which', () => {
  for (const files of [[LIBRARY], ['a.s', 'b.s'].map((path) => kernelFile(path, ['entry']))]) {
    const asked = after(drop(...files, launchFile('x.json', { blocks: 4, kernel: files[1] && 'entry' })));
    assert.deepEqual(kernelsOf(asked).map(blocksOf), [1, 1]);
    const [waiting] = asked.waiting;
    const answered = attach(waiting.candidates[1], waiting)(asked);
    assert.deepEqual([kernelsOf(answered).map(blocksOf), answered.waiting], [[1, 4], []]);
  }
});

test("a board's tables go to the kernel that they name", () => {
  const tables = [file('p/PipeUtilization.csv', PIPE_TABLE), file('p/OpBasicInfo.csv', basicInfo('mul'))];
  const measured = kernelsOf(after(drop(ADD, MUL, ...tables))).map(({ build }) => 'measured' in analysed(build));
  assert.deepEqual(measured, [false, true]);
});

test('a later launch goes to the active document, else to the only candidate, else it waits', () => {
  const placed = (candidates) =>
    after(drop(LIBRARY), drop(ADD), place({ files: [FOUR_BLOCKS], isLaunch: true, candidates }));
  assert.deepEqual(placed([1, 3]).documents.map(blocksOf), [1, 1, 4]);
  assert.deepEqual(placed([2]).documents.map(blocksOf), [1, 4, 1]);
  assert.deepEqual([placed([1, 2]).documents.map(blocksOf), placed([1, 2]).waiting.length], [[1, 1, 1], 1]);
});

test('two launches that are dropped on one document both stay', () => {
  const launches = [FOUR_BLOCKS, launchFile('two.json', { blocks: 2 })];
  const claims = launches.map((launch) => ({ files: [launch], isLaunch: true, candidates: [1] }));
  assert.deepEqual(after(drop(ADD), place(...claims)).documents.map(blocksOf), [4, 2]);
});

test('a launch replaces the earlier one, with the edits and the chip that were set over it', () => {
  const launch = { files: [launchFile('other.json', { blocks: 2, chip: 'Ascend910B2' })], isLaunch: true };
  const document = activeOf(after(worked, editSetup(1, { chip: 'Ascend910B4' }), attach(1, launch)));
  const { blocks, chip } = analysed(document.build).run;
  assert.deepEqual([blocks, chip, pathsOf(document)], [2, 'Ascend910B2', ['add.s', 'other.json']]);
});

test('two launches of one kernel make two documents, and keep them when they are dropped again', () => {
  const files = [ADD, FOUR_BLOCKS, launchFile('launch2.json', { blocks: 2 })];
  const workspace = after(drop(...files), editSetup(1, EDITS), drop(...files));
  assert.deepEqual(workspace.documents.map(blocksOf), [3, 2]);
  assert.deepEqual([...namesOf(workspace.documents).values()], ['add · launch.json', 'add · launch2.json']);
});

test('a new build keeps its document, with whatever else is dropped, and the old build is at hand', () => {
  const inFolder = { ...NEW_ADD, path: 'out/add.s' };
  for (const files of [[NEW_ADD], [NEW_ADD, SOURCE], [NEW_ADD, FOUR_BLOCKS], [inFolder]]) {
    const { documents } = after(worked, drop(...files));
    assert.equal(documents.length, 1);
    assert.deepEqual([textsOf(documents[0]), blocksOf(documents[0])], [['why?'], 3]);
    assert.deepEqual([documents[0].build.files[0], documents[0].previous.files[0]], [files[0], ADD]);
  }
  assert.equal(activeOf(after(worked, drop({ ...ADD }))).previous, undefined, 'the same bytes are no new build');
});

test('a kernel of the same name in another file is a new build only where that is expected or said', () => {
  const renamed = { ...NEW_ADD, path: 'add_v2.s' };
  const apart = after(worked, drop(renamed));
  assert.deepEqual(apart.documents.map(blocksOf), [3, 1]);
  const said = takeAsNewBuild(2, 1)(comment(2, 'and this?')(apart));
  assert.deepEqual([said.documents.map(blocksOf), textsOf(activeOf(said))], [[3], ['why?', 'and this?']]);
  const kept = compareWith(1, activeOf(after(worked)).build);
  assert.deepEqual(after(worked, kept, drop(renamed)).documents.map(pathsOf), [['add_v2.s', 'launch.json']]);
});

test("a namesake in another folder, a sample and another kernel's profile replace nothing", () => {
  const [rope, silu] = ['rope', 'silu'].map((folder) => kernelFile(`${folder}/kernel.s`, ['entry']));
  const tables = (kernel) => drop(file('PipeUtilization.csv', PIPE_TABLE), file('OpBasicInfo.csv', basicInfo(kernel)));
  const sample = openListing(listed(NEW_ADD), { origin: 'sample' });
  const counts = [
    [drop(rope), drop(silu)],
    [drop(ADD), sample, sample],
    [tables('add'), tables('mul'), tables('add')],
  ].map((actions) => after(...actions).documents.length);
  assert.deepEqual(counts, [2, 2, 2]);
});

test('what was taken for a new build can be opened separately', () => {
  const listing = listed(NEW_ADD);
  const { documents } = after(worked, openListing(listing), openSeparately(listing));
  assert.deepEqual(
    documents.map((document) => [document.build.files[0], blocksOf(document), textsOf(document)]),
    [
      [ADD, 3, ['why?']],
      [NEW_ADD, 1, []],
    ],
  );
});

test('a rebuilt kernel is also new in the fused kernel that it is part of', () => {
  const fused = after(drop(ADD, MUL), drop(NEW_ADD)).documents.at(-1);
  assert.deepEqual([fused.build.subject.kind, filesOf(fused.build)], ['fusion', [NEW_ADD, MUL]]);
});

test("a link is a document of its own, and no drop takes it for the user's", () => {
  const link = openDocument(listed(ADD).builds[0], { origin: 'link', comments: [{ text: 'theirs' }] });
  const { documents } = after(worked, link, drop(NEW_ADD));
  assert.deepEqual(documents.map(textsOf), [['why?'], ['theirs']]);
  assert.deepEqual(
    documents.map(({ build }) => build.files[0]),
    [NEW_ADD, ADD],
  );
});

test("a page from a link is edited apart from the user's own", () => {
  const link = openPage({ route: 'tiling', states: { 'tiling.chip': '910B' } });
  const visiting = after(enter({ 'tiling.chip': '950' }), link, enter({ 'tiling.chip': '310P' }));
  assert.deepEqual(
    [visitedOf(visiting).states, visiting.states],
    [{ 'tiling.chip': '310P' }, { 'tiling.chip': '950' }],
  );
  assert.equal(visitedOf(goTo({ route: 'tiling' })(visiting)), undefined);
  assert.deepEqual(closeAll(visiting).states, { 'tiling.chip': '950' });
});

test('a pin follows its run when the sides are swapped, and its timeline when the subject changes', () => {
  const pinned = after(drop(ADD), comment(1, 'here', { address: '0x8' }), compareWith(1, listed(MUL).builds[0]));
  const swapped = activeOf(swapSides(1)(pinned));
  assert.deepEqual([swapped.build.subject.title, swapped.comments[0].pin.analysis], ['mul', 'baseline']);
  assert.equal(activeOf(inOrder(swapSides(1), swapSides(1))(pinned)).comments[0].pin.analysis, undefined);
  assert.equal(activeOf(extend(1, swapped.build, 'measured')(pinned)).comments[0].pin.schedule, 'measured');
});

test("what is inside keeps its comments and edits, and follows the parent's other settings", () => {
  const leaf = { leaf: 'project' };
  const entered = after(drop(ADD), comment(1, 'outer'), lookInside(1, leaf), comment(2, 'inner'));
  const again = inOrder(
    editSetup(2, { mhz: 1000 }),
    show(1),
    editSetup(1, { chip: '950' }),
    lookInside(1, leaf),
  )(entered);
  const { mhz, chip } = activeOf(again).build.setup;
  assert.deepEqual([again.documents.length, textsOf(activeOf(again)), mhz, chip], [2, ['inner'], 1000, '950']);
  assert.deepEqual(ancestorsOf(again, activeOf(again)).map(textsOf), [['outer']]);
  assert.deepEqual(textsOf(sharedOf(again, activeOf(again), {})), ['inner', 'add: outer']);
  assert.deepEqual(textsOf(sharedOf(again, activeOf(again), { withoutRelatives: true })), ['inner']);
  assert.equal(close(2)(again).activeId, 1);
});

test('another kernel of a library is found again, or made anew if it was closed', () => {
  const second = listed(LIBRARY).builds[1].subject.id;
  assert.equal(after(drop(LIBRARY), chooseSubject(1, second)).activeId, 2);
  const anew = activeOf(after(drop(LIBRARY), editSetup(1, EDITS), close(2), chooseSubject(1, second)));
  assert.deepEqual([anew.id, analysed(anew.build).subject.title, blocksOf(anew)], [3, 'second', 1]);
});

test('a comment that is still being written is shared too', () => {
  const workspace = after(worked, setDraft(1, ' and this '));
  assert.deepEqual(textsOf(sharedOf(workspace, activeOf(workspace), {})), ['why?', 'and this']);
});

test('names say no more than it takes to tell the documents apart', () => {
  const paths = ['x/debug/obj/k.s', 'x/release/obj/k.s', 'x/release/obj/silu.s'];
  const workspace = after(drop(...paths.map((path) => kernelFile(path, ['entry'])), MUL));
  const [mul] = listed(MUL).builds;
  const twice = inOrder(openDocument(mul), openDocument(mul, { origin: 'link' }))(workspace);
  assert.deepEqual(
    [...namesOf(kernelsOf(twice), 'review').values()],
    ['mul', 'entry · k.s · debug', 'entry · k.s · release', 'entry · silu.s', 'mul (2)', 'mul · review'],
  );
});

test("a vendor's hash is cut short, so that the tiling key after it shows", () => {
  const { documents } = after(drop(kernelFile('k.s', [`Eye_${'3c'.repeat(16)}_2`])));
  assert.deepEqual([...namesOf(documents).values()], ['Eye_3c3c3c…_2']);
});

const steps = (...changes) => changes.reduce(record, startingAt(EMPTY));

test('Undo takes back steps but not the view, and keys typed into one field are one step', () => {
  const typing = ['a', 'ab'].map((text) => ({ action: setDraft(1, text), label: 'Typing', burst: 'field' }));
  const zoom = { action: changeView(1, () => ({ window: [1, 2] })) };
  const history = steps(
    { action: worked, label: 'Open' },
    ...typing,
    { action: deleteComment(1, 0), label: 'x' },
    zoom,
  );
  const seen = ({ present }) => [textsOf(activeOf(present)), activeOf(present).draft, activeOf(present).view.window];
  assert.deepEqual(seen(undo(history)), [['why?'], 'ab', [1, 2]]);
  assert.deepEqual(seen(undo(undo(history))), [['why?'], '', [1, 2]]);
  assert.deepEqual(seen(redo(redo(undo(undo(history))))), seen(history));
  const reopened = record(undo(undo(undo(history))), { action: drop(MUL), label: 'Open' });
  assert.deepEqual([reopened.present.activeId, reopened.future], [2, []], 'an id is not given twice');
});

test('Undo lets go of closed files once they are too large to keep', () => {
  const large = (path) => ({ ...listed(ADD).builds[0], files: [{ path, bytes: { length: 300 * 2 ** 20 } }] });
  const rounds = ['a', 'b', 'c'].flatMap((path) => [openDocument(large(path)), closeAll]);
  const history = trimmed(steps(...rounds.map((action) => ({ action, label: 'Step' }))));
  assert.equal(history.past.length, 2);
  assert.equal(activeOf(undo(history).present).build.files[0].path, 'c');
});

test('a stored workspace comes back whole, and a document whose file is gone takes it again', () => {
  const workspace = after(
    worked,
    compareWith(1, listed(MUL).builds[0]),
    drop(LIBRARY, launchFile('x.json', { blocks: 2 })),
  );
  const files = new Map();
  const text = JSON.stringify(toStored(workspace, (input) => files.set(input.path, input) && input.path));
  const plain = (value) => JSON.parse(JSON.stringify(value));
  assert.deepEqual(plain(fromStored(JSON.parse(text), files)), plain(workspace));
  files.delete('add.s');
  const mended = activeOf(drop(ADD)(fromStored(JSON.parse(text), files)));
  assert.deepEqual([textsOf(mended), blocksOf(mended)], [['why?'], 3]);
});
