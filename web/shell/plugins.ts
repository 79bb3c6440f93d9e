// What a view may add to the page. web/views/NAME/plugin.tsx exports a Plugin by default, and the build
// finds it. Titles are functions so that they follow the language.
import type { ComponentType } from 'preact';
import type { InputFile } from '../engine/messages';
import type { CodeLine, Report } from '../engine/types';
import type { PageSharing } from '../state/view';
import type { TrackView } from '../timeline/types';

export interface Part<Props = object> {
  /** Lowest first; 50 if absent. */
  order?: number;
  View: ComponentType<Props>;
}

/** A part that is about the open analysis. */
export interface ReportPart<Props = object> extends Part<{ report: Report } & Props> {
  /** May read signals. */
  applies?(report: Report): boolean;
}

export interface TitledPart extends ReportPart {
  /** Kept in links. */
  id: string;
  title(): string;
}

export interface Tab extends TitledPart {
  count?(report: Report): number;
}

export interface Panel extends TitledPart {
  startsClosed?: boolean;
}

export interface Page extends Part<{ path: string }> {
  /** 'learn' serves #/learn, and #/learn/flags with the `path` 'flags'. */
  route: string;
  title(): string;
  /** Leaves it out of the header. */
  unlisted?: boolean;
  sharing?: PageSharing;
}

export interface Parts {
  /** Below the timeline. */
  tabs: Tab;
  /** Beside it. */
  panels: Panel;
  /** Lines of the verdict. */
  verdict: ReportPart;
  /** In the main timeline's toolbar. */
  timelineTools: ReportPart;
  /** Drawn over each track of every timeline. */
  overlays: Part<{ view: TrackView }>;
  /** In the toolbar of the code listing. */
  codeTools: ReportPart;
  /** At the end of each line of the code listing. */
  codeMarks: ReportPart<{ line: CodeLine }>;
  /** In the header, on every page. */
  actions: Part;
  startSections: Part;
  pages: Page;
}

/** Sees each drop before the shell does, and hands `next` what it has no use for. True if anything was taken. */
export type FileTaker = (
  files: readonly InputFile[],
  next: (files: readonly InputFile[]) => Promise<boolean>,
) => Promise<boolean>;

export type Plugin = { [Kind in keyof Parts]?: Parts[Kind][] } & {
  /** Runs once, before the first render. */
  start?(): void;
  takeFiles?: FileTaker;
};

export const plugins: Plugin[] = [];

export function partsOf<Kind extends keyof Parts>(kind: Kind): Parts[Kind][] {
  const parts = plugins.flatMap((plugin) => (plugin[kind] ?? []) as Parts[Kind][]);
  return parts.sort((a, b) => (a.order ?? 50) - (b.order ?? 50));
}

/** A part whose `applies` throws is left out, so that the others are still shown. */
export function applying<Kind extends Pick<ReportPart, 'applies'>>(parts: Kind[], report: Report): Kind[] {
  return parts.filter((part) => {
    try {
      return part.applies?.(report) ?? true;
    } catch (error) {
      reportError(error);
      return false;
    }
  });
}
