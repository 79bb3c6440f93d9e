// The user's work as a review, and back (docs/reviews.md). The engine owns the format.
import type { Recipe } from '../engine/client';
import type { Setup } from '../engine/types';
import { t } from '../lib/i18n';
import { withStorage } from '../lib/storage';
import { buildOf } from '../workspace/builds';
import { openDocument, openPage } from '../workspace/documents';
import { type ShareChoices, sharedOf } from '../workspace/sharing';
import type { Comment, Document } from '../workspace/types';
import { analyses, BASELINE, engine, MAIN } from './analysis';
import { notify } from './notices';
import { findPin, pinOf } from './pins';
import { readPin, readView } from './review-view';
import { attempt, commit, inTurn, updateOf } from './transactions';
import { pageSharing, preferences, route, selection, splitRoute, statesOfPage } from './view';
import { active, workspace } from './workspace';

const BASE_KEY = 'pipescope.base';

interface CarriedFile {
  path: string;
  bytes: number;
}

/** A path, or other text, that travels because it cannot be removed. */
export interface Exposure {
  file: string;
  text: string;
  is_path: boolean;
}

export interface MadeReview {
  link: string;
  file: string;
  exposed: Exposure[];
  too_long_for?: 'chat' | 'browsers';
  main?: { files: CarriedFile[]; has_code: boolean; has_tensors?: boolean };
  baseline?: MadeReview['main'];
  comments: number;
}

interface Contents {
  title?: string;
  comments?: Comment[];
  view: object;
}

interface Side {
  files?: CarriedFile[];
  setup?: Setup;
  figures?: object;
}

interface OpenedReview {
  review: { model: string; title?: string; comments?: Comment[]; view?: unknown; main?: Side; baseline?: Side };
  columns: { main: Uint8Array; baseline: Uint8Array };
}

/** Whether a link can start with it: nothing, or the whole address of a page. */
export const isBaseAddress = (text: string): boolean =>
  text === '' || (/^(https?|file):\/\/\S+$/i.test(text) && URL.canParse(text));

/** Where links point: the user's setting, else this page if it is hosted. A local path is nobody's business. */
export function baseAddress(): string {
  const hosted = location.protocol.startsWith('http') ? location.origin + location.pathname : '';
  const chosen = withStorage((storage) => storage.getItem(BASE_KEY));
  return chosen && isBaseAddress(chosen) ? chosen : hosted;
}

export function setBaseAddress(address: string): void {
  if (isBaseAddress(address)) withStorage((storage) => storage.setItem(BASE_KEY, address));
}

async function documentReview(document: Document, choices: ShareChoices): Promise<Contents> {
  const { view } = document;
  const selected = await pinOf(view.selection ?? {});
  const { title, comments, baseline } = sharedOf(workspace.peek(), document, choices, selected);
  const states = { ...preferences.peek(), ...statesOfPage(view.tab ?? ''), ...view.states };
  const sides = { main: MAIN, baseline: baseline && analyses.peek()[BASELINE] && BASELINE };
  return { ...sides, title, comments, view: { ...view, route: '', selection: selected, states } };
}

function pageReview({ withSource = false }: ShareChoices): Contents {
  const [page, path] = splitRoute(route.peek());
  const entered = statesOfPage(page);
  const states = pageSharing.get(page)?.states?.(entered, path, withSource) ?? entered;
  return { view: { route: route.peek(), states } };
}

/** A review of what is in view: one document, or else one tool page and no files. It waits for any edit. */
export function makeReview(choices: ShareChoices = {}, base = baseAddress()): Promise<MadeReview> {
  return inTurn(async () => {
    const document = route.peek() === '' ? active.peek() : undefined;
    const contents = document ? await documentReview(document, choices) : pageReview(choices);
    const request = {
      query: 'review_make',
      ...contents,
      with_source: choices.withSource,
      with_tensors: choices.withTensors,
      base,
    };
    return { ...(await engine.request<MadeReview>(request)), comments: contents.comments?.length ?? 0 };
  });
}

function recipeOf({ files = [], setup = {} }: Side, joined: Uint8Array): Recipe {
  let offset = 0;
  return { files: files.map(({ path, bytes }) => ({ path, bytes: joined.slice(offset, (offset += bytes)) })), setup };
}

async function checkFigures({ model, main, baseline }: OpenedReview['review']): Promise<void> {
  for (const [analysis, side] of [[MAIN, main] as const, [BASELINE, baseline] as const]) {
    if (!side?.figures || !analyses.peek()[analysis]) continue;
    const request = { query: 'review_check', analysis, model, figures: side.figures };
    const { difference } = await engine.request<{ difference?: string }>(request);
    if (difference) return notify(difference, 'warning');
  }
}

async function show({ review, columns }: OpenedReview, name: string | undefined): Promise<void> {
  const { route: page, view, pin } = readView(review.view);
  const label = t('Open');
  if (!review.main) {
    if (!pageSharing.has(splitRoute(page)[0]))
      throw new Error(t('The link holds no analysis, and no page that this Pipescope has.'));
    return commit(updateOf({ action: openPage({ route: page, states: view.states ?? {}, name }), label }));
  }
  const action = openDocument(buildOf(recipeOf(review.main, columns.main)), {
    origin: 'link',
    title: review.title ?? '',
    comments: review.comments?.map((comment) => ({ text: comment.text, pin: readPin(comment.pin) })) ?? [],
    baseline: review.baseline && buildOf(recipeOf(review.baseline, columns.baseline)),
    view,
  });
  await commit(updateOf({ action, label }));
  const found = pin && (await findPin(pin));
  if (found) selection.value = found.selection;
  if (found?.isExact === false) notify(t('The event that was selected is not in this timeline, so the nearest is.'));
  await checkFigures(review);
}

/** Opens the review in a link, or in a file's text, as a new document. A failure is shown, and loses nothing. */
export function openReview(text: string, name?: string): Promise<boolean> {
  return attempt(async () => show(await engine.request<OpenedReview>({ query: 'review_open', text, name }), name));
}

/** What a review file analyses; undefined if it is of a tool page. */
export async function reviewedRecipe(text: string, name: string): Promise<Recipe | undefined> {
  const { review, columns } = await engine.request<OpenedReview>({ query: 'review_open', text, name });
  return review.main && recipeOf(review.main, columns.main);
}
