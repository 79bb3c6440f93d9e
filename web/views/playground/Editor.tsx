import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from '@codemirror/view';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { isDark, t } from '../../kit';
import { help, type HelpEntry, highlighting } from './syntax';

export interface Problem {
  line: number;
  column?: number;
  severity: 'error' | 'warning';
  message: string;
}

/** Lines count from 1, and both ends are included. */
export interface LineMark {
  first: number;
  last: number;
  kind: 'loop' | 'next' | 'chosen';
}

interface Props {
  text: string;
  isAssembly: boolean;
  /** The text that was being edited keeps its caret and its history meanwhile. */
  isReadOnly: boolean;
  entries: readonly HelpEntry[];
  /** These two are applied when their identity changes. The last mark is scrolled to. */
  problems: readonly Problem[];
  marks: readonly LineMark[];
  onChange(text: string): void;
  onLine(line: number): void;
}

const setMarks = StateEffect.define<DecorationSet>();
const markedLines = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
const followsPage = new Compartment();

const lineOf = (doc: Text, number: number): ReturnType<Text['line']> =>
  doc.line(Math.max(1, Math.min(number, doc.lines)));

function pageSettings(): Extension {
  return [
    EditorView.darkTheme.of(isDark.value),
    EditorView.contentAttributes.of({ 'aria-label': t('Program'), tabindex: '0' }),
    EditorState.phrases.of({
      Find: t('Find'),
      Replace: t('Replace'),
      next: t('next'),
      previous: t('previous'),
      all: t('all'),
      replace: t('replace'),
      'replace all': t('replace all'),
      'match case': t('match case'),
      'by word': t('whole words'),
      regexp: t('regular expression'),
    }),
  ];
}

function showProblems(view: EditorView, problems: readonly Problem[]): void {
  const diagnostics = problems.map(({ line, column, severity, message }) => {
    const { from, to, text } = lineOf(view.state.doc, line);
    const start = column === undefined || column > text.length ? Math.max(0, text.search(/\S/)) : column - 1;
    return { from: from + start, to, severity, message };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

function showMarks(view: EditorView, marks: readonly LineMark[]): void {
  const { doc } = view.state;
  const ranges = marks.flatMap(({ first, last, kind }) =>
    Array.from({ length: last - first + 1 }, (_, offset) =>
      Decoration.line({ class: `playground-${kind}` }).range(lineOf(doc, first + offset).from),
    ),
  );
  const target = view.hasFocus ? undefined : marks.at(-1);
  const scroll = target ? [EditorView.scrollIntoView(lineOf(doc, target.first).from, { yMargin: 40 })] : [];
  view.dispatch({ effects: [setMarks.of(Decoration.set(ranges, true)), ...scroll] });
}

function newState(latest: { current: Props }): EditorState {
  const { text, isAssembly, isReadOnly } = latest.current;
  const listener = EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
    if (docChanged) latest.current.onChange(state.doc.toString());
    if (docChanged || selectionSet) latest.current.onLine(state.doc.lineAt(state.selection.main.head).number);
  });
  const extensions = [
    [lineNumbers(), lintGutter(), history(), markedLines, listener, followsPage.of([])],
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.lineWrapping,
    EditorState.readOnly.of(isReadOnly),
    isAssembly ? [highlighting, help(() => latest.current.entries)] : [],
  ];
  return EditorState.create({ doc: text, extensions });
}

/** Tab is left to move the focus, so the editor is no trap for the keyboard. */
export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const setAside = useRef<EditorState>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const made = new EditorView({ parent: parent.current ?? undefined, state: newState(latest) });
    view.current = made;
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.readOnly === props.isReadOnly) return;
    const next = setAside.current ?? newState(latest);
    setAside.current = props.isReadOnly ? editor.state : undefined;
    editor.setState(next);
  }, [props.isReadOnly]);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== props.text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: props.text } });
  }, [props.text, props.isReadOnly]);
  useEffect(
    () => view.current?.dispatch({ effects: followsPage.reconfigure(pageSettings()) }),
    [isDark.value, t('Program'), props.isReadOnly],
  );
  useEffect(() => view.current && showProblems(view.current, props.problems), [props.problems]);
  useEffect(() => view.current && showMarks(view.current, props.marks), [props.marks]);
  return <div ref={parent} class="playground-editor" />;
}
