// Highlighting, help on hover and completion for our assembly. The words come from the engine.
import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { hoverTooltip } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export interface HelpEntry {
  name: string;
  kind: string;
  syntax: string;
  summary: string;
}

const MAX_FORMS = 4;
const NAMED_PARTS = /^(SCALAR|VECTOR|CUBE|MTE[123]|FIXP|ALL|GM|UB|L1|L0[ABC]|(SUB)?BLOCK(ID|DIM))\b/;
const STATEMENT_START = /^\s*([\w.$]+:\s*)?$/;

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  const startsStatement = STATEMENT_START.test(stream.string.slice(0, stream.pos));
  if (stream.match(/^(;|\/\/).*/) || (startsStatement && stream.match(/^#.*/))) return 'comment';
  if (stream.match(/^"[^"]*"?/)) return 'string';
  if (stream.match(/^\d\w*(\.\d+)?/)) return 'number';
  if (startsStatement && stream.match(/^[\w.$]+:/)) return 'labelName';
  if (startsStatement && stream.match(/^\.\w+/)) return 'meta';
  if (startsStatement && stream.match(/^\w[\w.]*(?![\w.]|\s*=)/)) return 'keyword';
  if (stream.match(NAMED_PARTS) || stream.match(/^X\d+\b/i)) return 'atom';
  if (!stream.match(/^\w+/)) stream.next();
  return null;
}

export const highlighting: Extension = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: ';' } } }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
      { tag: tags.keyword, color: 'var(--accent)', fontWeight: '600' },
      { tag: tags.meta, color: 'var(--accent)' },
      { tag: tags.labelName, fontWeight: '700' },
      { tag: tags.atom, color: 'var(--success)' },
      { tag: [tags.number, tags.string], color: 'var(--warning)' },
    ]),
  ),
];

function helpBox(entries: readonly HelpEntry[]): HTMLElement {
  const element = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const box = Object.assign(document.createElement('div'), { className: 'playground-help' });
  for (const { syntax, summary } of entries.slice(0, MAX_FORMS))
    box.append(element('code', syntax), element('p', summary));
  return box;
}

export function help(entries: () => readonly HelpEntry[]): Extension {
  const hover = hoverTooltip((view, position) => {
    const line = view.state.doc.lineAt(position);
    const [, lead = '', name = '', suffix = ''] = /^(\s*(?:[\w.$]+:\s*)?)(\.?\w+)([\w.]*)/.exec(line.text) ?? [];
    const [pos, end] = [line.from + lead.length, line.from + lead.length + name.length + suffix.length];
    const forms = entries().filter((entry) => entry.name.toLowerCase() === name.toLowerCase());
    // SET_FLAG and set_flag are both there, and the spelling says which is meant.
    const exact = forms.filter((entry) => entry.name === name);
    if (position < pos || position > end || forms.length === 0) return null;
    return { pos, end, create: () => ({ dom: helpBox(exact.length > 0 ? exact : forms) }) };
  });
  const complete: CompletionSource = (context) => {
    const word = context.matchBefore(context.explicit ? /\.?\w*/ : /\.?\w+/);
    const line = context.state.doc.lineAt(context.pos);
    if (!word || !STATEMENT_START.test(line.text.slice(0, word.from - line.from))) return null;
    const byName = new Map(entries().map((entry) => [entry.name, entry]));
    const options = [...byName.values()].map((entry) => ({
      label: entry.name,
      boost: entry.kind === 'instruction' ? 0 : 1,
      info: () => helpBox([entry]),
    }));
    return { from: word.from, options, validFor: /^\.?\w*$/ };
  };
  return [hover, autocompletion({ override: [complete], icons: false, selectOnOpen: false })];
}
