// The user's work as a review, and back (docs/reviews.md). The engine owns the format.
import type { Recipe } from '../engine/client';
import type { Setup } from '../engine/types';
import { t } from '../lib/i18n';
import { withStorage } from '../lib/storage';
import { BASELINE, engine, MAIN } from './analysis';
import { notify, showError } from './notices';
import { findPin, pinOf } from './pins';
import { type Comment, readPin, readView } from './review-view';
import { samples } from './samples';
import { restore, snapshot } from './snapshot';
import { asNewWork } from './history';
import { pageOfState, selection, subjectKeys, viewState, viewStates } from './view';

export type { Comment };

const BASE_KEY = 'pipescope.base';
const OWN_STATES = 'review.';
const [ORIGINAL, EDITED] = ['playground.original', 'playground.text'];

export const reviewTitle = viewState('review.title', '', 'subject');
export const comments = viewState<readonly Comment[]>('review.comments', [], 'subject');

export interface ReviewChoices {
  withSource?: boolean;
  withoutBaseline?: boolean;
}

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
  main?: { files: CarriedFile[]; has_code: boolean };
  baseline?: MadeReview['main'];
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

/** Where links point: the user's setting, else this page if it is hosted. A local path is nobody's business. */
export function baseAddress(): string {
  const hosted = location.protocol.startsWith('http') ? location.origin + location.pathname : '';
  return withStorage((storage) => storage.getItem(BASE_KEY)) || hosted;
}

export function setBaseAddress(address: string): void {
  withStorage((storage) => storage.setItem(BASE_KEY, address));
}

function travels(key: string, page: string | undefined): boolean {
  if (pageOfState(key)) return pageOfState(key) === page;
  if (page) return !subjectKeys.has(key);
  return !key.startsWith(OWN_STATES);
}

/** Whether the playground was edited from a program that is no sample. What was deleted from it may be private. */
export function hasOwnOriginal(): boolean {
  const { [ORIGINAL]: original, [EDITED]: edited } = viewStates.value;
  const text = (original as { text?: string } | undefined)?.text;
  const isSample = samples.some(({ files }) => files.some((file) => file.text === text));
  return text !== undefined && edited !== undefined && !isSample;
}

function withoutOriginal({ [EDITED]: text, ...states }: Readonly<Record<string, unknown>>): Record<string, unknown> {
  return { ...states, [ORIGINAL]: { ...(states[ORIGINAL] as object), text } };
}

/** A review of what is in view: the open analysis, or else the state of the page that is shown, and no files. */
export async function makeReview(choices: ReviewChoices = {}, base = baseAddress()): Promise<MadeReview> {
  const { files, baseline, view } = snapshot();
  const page = view.route?.split('/')[0] || undefined;
  const isAnalysis = !page && files.length > 0;
  const all = hasOwnOriginal() && !choices.withSource ? withoutOriginal(viewStates.value) : viewStates.value;
  const states = Object.entries(all).filter(([key]) => travels(key, page));
  const shown = { ...(isAnalysis && { ...view, selection: await pinOf(view.selection ?? {}) }), route: view.route };
  return engine.request<MadeReview>({
    query: 'review_make',
    ...(isAnalysis && { main: MAIN, title: reviewTitle.value, comments: comments.value }),
    ...(isAnalysis && baseline && !choices.withoutBaseline && { baseline: BASELINE }),
    view: { ...shown, states: Object.fromEntries(states) },
    with_source: choices.withSource,
    base,
  });
}

function recipeOf({ files = [], setup = {} }: Side, joined: Uint8Array): Recipe {
  let offset = 0;
  return { files: files.map(({ path, bytes }) => ({ path, bytes: joined.slice(offset, (offset += bytes)) })), setup };
}

async function checkFigures({ model, main, baseline }: OpenedReview['review']): Promise<void> {
  for (const [analysis, side] of [[MAIN, main] as const, [BASELINE, baseline] as const]) {
    if (!side?.figures) continue;
    const request = { query: 'review_check', analysis, model, figures: side.figures };
    const { difference } = await engine.request<{ difference?: string }>(request);
    if (difference) return notify(difference, 'warning');
  }
}

async function show({ review, columns }: OpenedReview): Promise<boolean> {
  const { view, pin } = readView(review.view);
  const before = snapshot();
  const own = Object.entries(view.states ?? {}).filter(([key]) => !key.startsWith(OWN_STATES));
  const kept = Object.entries(before.view.states ?? {}).filter(([key]) => !review.main || pageOfState(key));
  const states = Object.fromEntries([...kept, ...own]);
  if (!review.main) return restore({ ...before, view: { ...before.view, route: view.route, states } });
  states['review.title'] = review.title;
  states['review.comments'] = review.comments?.map(({ text, pin }) => ({ text, pin: readPin(pin) }));
  const baseline = review.baseline && recipeOf(review.baseline, columns.baseline);
  if (!(await restore({ ...recipeOf(review.main, columns.main), baseline, view: { ...view, states } }))) return false;
  const found = pin && (await findPin(pin));
  if (found) selection.value = found.selection;
  if (found?.isExact === false) notify(t('The event that was selected is not in this timeline, so the nearest is.'));
  await checkFigures(review);
  return true;
}

/** Opens the review in a link, or in a file's text. A failure is shown, and loses nothing. */
export async function openReview(text: string, name?: string): Promise<boolean> {
  try {
    const opened = await engine.request<OpenedReview>({ query: 'review_open', text, name });
    return await asNewWork(() => show(opened));
  } catch (error) {
    showError(error);
    return false;
  }
}
