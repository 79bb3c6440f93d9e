// All of the user's work, as one immutable value. It is plain JSON, but for the files.
import type { InputFile } from '../engine/messages';
import type { Setup } from '../engine/types';

export type Files = readonly InputFile[];
export type States = Readonly<Record<string, unknown>>;
export type DocumentId = number;

/** Start and end, in cycles. */
export type Span = readonly [number, number];

export interface Selection {
  /** The analysis and schedule that `event` and `range` belong to: by default "main" and its first. */
  analysis?: string;
  schedule?: string;
  event?: number;
  /** Of an instruction, in hex. */
  address?: string;
  range?: Span;
}

export interface EventPin {
  core: string;
  lane: string;
  lane_index?: number;
  language?: string;
  kind: string;
  label: string;
  address?: string;
  occurrence: number;
  time: number;
}

/** A selection in a form that outlives the numbering of events (engine/review/pin.h). */
export interface Pin extends Omit<Selection, 'event'> {
  event?: EventPin;
}

export interface Comment {
  text: string;
  pin?: Pin;
}

/** What is being looked at. Changing it is no step of Undo. */
export interface View {
  tab?: string;
  /** Ids of the schedules that are shown; none means the first. */
  schedules?: readonly string[];
  /** Absent, everything is shown. */
  window?: Span;
  cursor?: number;
  selection?: Selection;
  states?: States;
}

export interface Subject {
  /** `file`, then "#" and its name there. */
  id: string;
  kind: string;
  title: string;
  file: string;
  detail?: string;
  /** A kernel that its package's tiling function chooses and launches, given shapes. */
  is_operator?: boolean;
}

/** All that an analysis is made from. */
export interface Build {
  subject: Subject;
  /** The file that holds the subject, and those that were attached to it. */
  files: Files;
  /** What came with it and belongs to no one subject, such as a folder's sources. */
  beside: Files;
  /** Its launch file, then any tiling file which that names. */
  launch: Files;
  setup: Setup;
}

export interface Document {
  id: DocumentId;
  build: Build;
  baseline?: Build;
  /** What the latest new build replaced. */
  previous?: Build;
  origin?: 'sample' | 'link';
  /** Where it was reached by looking inside an event: `inherited` is its first setup, if it was made then. */
  inside?: { parent: DocumentId; opens: Setup; inherited?: Setup };
  title: string;
  comments: readonly Comment[];
  /** A comment that is being written. */
  draft: string;
  view: View;
}

/** A tool page as a link or a file had it. The user's own page is not touched. */
export interface PageDocument {
  id: DocumentId;
  name?: string;
  route: string;
  states: States;
}

/** Files that belong together, and to a kernel: a launch with its tiling file, or the tables of a profile. */
export interface Attachment {
  files: Files;
  isLaunch: boolean;
  /** The kernel that they name. */
  kernel?: string;
}

/** The user is asked to choose among `candidates`. With none, it waits for the next drop. */
export interface Waiting extends Attachment {
  candidates: readonly DocumentId[];
}

export interface Place {
  /** '' is the active document, or the start page if there is none; 'learn/flags' is #/learn/flags. */
  route: string;
  activeId?: DocumentId;
  /** The page document that is shown in place of the user's own page. */
  visitedId?: DocumentId;
}

export interface Workspace extends Place {
  documents: readonly Document[];
  pages: readonly PageDocument[];
  waiting: readonly Waiting[];
  /** What is entered on the user's own tool pages. */
  states: States;
  nextId: DocumentId;
}

export type Action = (workspace: Workspace) => Workspace;
