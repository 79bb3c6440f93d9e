// What the parts of one timeline share, and the moves that they can make. Spans are in the axis's cycles.
import { computed, signal } from '@preact/signals';
import type { EventAnswer } from '../engine/types';
import { engine, MAIN } from '../state/analysis';
import { showError } from '../state/notices';
import { drillInto } from '../state/commands';
import { selection, type ViewState } from '../state/view';
import { zoomInto } from '../state/zoom';
import type { Span } from '../workspace/types';
import { fitted, framing, panned, revealing, zoomed } from './axis';
import { spanOf } from './scene';
import { clockRatio, holds, type LoadedTrack, scaled, selectedEvent, selectIn } from './tracks';

export class Controller {
  /** In the order shown, with a hole for each that has not come yet. */
  readonly places = signal<readonly (LoadedTrack | undefined)[]>([]);
  readonly tracks = computed(() => this.places.value.filter((track) => track !== undefined));
  readonly total = computed(() =>
    Math.max(1, ...this.tracks.value.map((track) => track.events.extent * this.ratio(track))),
  );
  readonly query = signal('');
  /** Each track's events that match the query, by label or by address. */
  readonly found = computed(() => new Map(this.tracks.value.map((track) => [track, search(track, this.query.value)])));
  /** Where the pointer is, as a share of the width. The keys zoom around it. */
  pointer?: number;

  constructor(
    private readonly chosenWindow: ViewState<Span | undefined> = signal(undefined),
    readonly cursor: ViewState<number | undefined> = signal(undefined),
  ) {}

  get window(): Span {
    return fitted(this.chosenWindow.value ?? [0, Infinity], this.total.value);
  }

  /** The track that holds the selection, else the first. */
  get activeTrack(): LoadedTrack | undefined {
    return this.tracks.value.find((track) => holds(track, selection.value)) ?? this.tracks.value[0];
  }

  get selectedRange(): Span | undefined {
    const track = this.activeTrack;
    const { range } = selection.value;
    return track && range && holds(track, selection.value) ? scaled(range, this.ratio(track)) : undefined;
  }

  get selectedSpan(): Span | undefined {
    const track = this.activeTrack;
    const event = track && selectedEvent(track);
    return (
      this.selectedRange ??
      (track && event !== undefined ? scaled(spanOf(track.events, event), this.ratio(track)) : undefined)
    );
  }

  ratio(track: LoadedTrack): number {
    return clockRatio(track, this.tracks.value[0]);
  }

  place(position: number, track: LoadedTrack | undefined): void {
    this.places.value = Object.assign([...this.places.peek()], { [position]: track });
  }

  /** Undefined shows everything. */
  show(span: Span | undefined): void {
    const window = span && fitted(span, this.total.value);
    this.chosenWindow.value = window && window[1] - window[0] < this.total.value ? shortened(window) : undefined;
  }

  zoom(factor: number, anchor = this.pointer ?? this.anchorOfSelection()): void {
    this.show(zoomed(this.window, factor, anchor));
  }

  pan(shareOfWidth: number): void {
    this.show(panned(this.window, shareOfWidth));
  }

  reveal(span: Span): void {
    const { window } = this;
    const moved = revealing(window, span);
    if (moved !== window) this.show(moved);
  }

  frameSelection(): void {
    if (this.selectedSpan) this.show(framing(this.selectedSpan));
  }

  selectRange(track: LoadedTrack, a: number, b: number): void {
    const [from, to] = [a, b].map((time) =>
      Math.round(Math.max(0, Math.min(this.total.value, time)) / this.ratio(track)),
    );
    selectIn(track, { range: [Math.min(from, to), Math.max(from, to)] });
  }

  /** Looks inside the selected event if it has an inside, makes a summary's events from `time` on, or zooms to it. */
  async enterSelection(time = this.window[0]): Promise<void> {
    const { analysis = MAIN, schedule, event, range } = selection.value;
    const canOpen = analysis === MAIN && event !== undefined && !range;
    const details = canOpen
      ? await engine.request<EventAnswer>({ query: 'event', schedule, event, time }).catch(showError)
      : undefined;
    if (details?.opens) await drillInto(details.opens);
    else if (details?.zoom) await zoomInto(details.zoom);
    else this.frameSelection();
  }

  private anchorOfSelection(): number {
    const [from, to] = this.window;
    const [start, end] = this.selectedSpan ?? this.window;
    const share = ((start + end) / 2 - from) / (to - from);
    return share >= 0 && share <= 1 ? share : 0.5;
  }
}

// With few enough digits to come back from a link unchanged.
function shortened([from, to]: Span): Span {
  return [Number(from.toPrecision(14)), Number(to.toPrecision(14))];
}

function search({ events }: LoadedTrack, query: string): number[] {
  const text = query.trim().toLowerCase();
  if (text === '') return [];
  const { labels, columns } = events.data;
  const address = /^0x[\da-f]+$/.test(text) ? Number(text) : undefined;
  const isMatch = labels.map((label) => label.toLowerCase().includes(text));
  return events.filter((event) => isMatch[columns.label[event]] || columns.address[event] === address);
}
