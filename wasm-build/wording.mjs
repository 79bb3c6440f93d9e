// Finds the text for people in the engine and the page, and compares it with the Chinese catalogues.
// Run alone, it lists what is missing, wrong or no longer used: node wasm-build/wording.mjs [FOLDER...]
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => readFileSync(join(root, path), 'utf8');

function filesIn(folder, pattern) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => relative(root, join(root, folder, name)))
    .filter((path) => pattern.test(path))
    .sort();
}

const C_TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\S/g;
const FORMAT_ARGUMENT = { say: 1, translate: 1, fail: 1, fail_as: 2, fail_at: 3, N_: 0 };
const isLiteralPart = (token) => token.startsWith('"') || /^PRI[a-zA-Z]\d+$/.test(token);

function tokensOf(path) {
  return (
    read(path)
      .replaceAll('\\\n', ' ')
      .match(C_TOKEN)
      ?.filter((token) => !/^\/[/*]/.test(token)) ?? []
  );
}

// The literals in each argument of the call whose bracket is at `open`, as C source with neighbours joined.
function literalsByArgument(tokens, open) {
  const found = [[]];
  for (let at = open + 1, depth = 0; at < tokens.length && depth >= 0; at++) {
    const token = tokens[at];
    depth += '([{'.includes(token) - ')]}'.includes(token);
    if (token === ',' && depth === 0) found.push([]);
    if (depth > 0 || !isLiteralPart(token)) continue;
    const literals = found.at(-1);
    const before = isLiteralPart(tokens[at - 1]) ? literals.pop() : '';
    literals.push(
      before.endsWith('"') && token.startsWith('"')
        ? before.slice(0, -1) + token.slice(1)
        : `${before} ${token}`.trim(),
    );
  }
  return found;
}

function callsIn(path, names) {
  const tokens = tokensOf(path);
  return tokens.flatMap((name, at) =>
    Object.hasOwn(names, name) && tokens[at + 1] === '(' ? [[name, literalsByArgument(tokens, at + 1)]] : [],
  );
}

// Each argument's conversion, in the arguments' order, whether or not the format numbers them.
function conversionsOf(literal) {
  const format = literal.replace(/" (PRI\w+)(?: ")?/g, '<$1>').replaceAll('%%', '');
  const types = [];
  let next = 0;
  for (const [, place, width, star, type] of format.matchAll(
    /%(?:(\d+)\$)?([-+#0 ]*\d*\.?\d*)(?:\*(\d*)\$?)?(<\w+>|[lzh]*[a-zA-Z])/g,
  )) {
    if (star !== undefined) types[star ? star - 1 : next++] = 'd';
    types[place ? place - 1 : next++] = width + type;
  }
  const numbered = format.match(/%\d+\$/g)?.length ?? 0;
  return numbered && next ? 'numbered and unnumbered' : types.join();
}

const hasWords = (text) => /[a-z]{2}/i.test(text.replace(/%[^a-zA-Z]*[lzh]*[a-zA-Z]|PRI\w+|\{\w+\}/g, ''));

export function engineWording() {
  const used = new Map();
  for (const path of filesIn('engine', /\.(c|h|def)$/).filter(
    (name) => !/^engine\/(cli|tests|language\/zh)\//.test(name),
  ))
    for (const [name, literals] of callsIn(path, FORMAT_ARGUMENT))
      for (const literal of literals[FORMAT_ARGUMENT[name]] ?? []) if (!used.has(literal)) used.set(literal, path);
  const pairs = filesIn('engine/language/zh', /\.def$/).flatMap((path) => callsIn(path, { PAIR: 0 }));
  return {
    used,
    catalogue: new Map(pairs.map(([, [[english], [chinese]]]) => [english, chinese])),
    placesOf: conversionsOf,
  };
}

const T_CALL = /\bt\(\s*(?:'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)")/g;

export function pageWording() {
  const used = new Map();
  const use = (text, path) => used.has(text) || used.set(text, path);
  for (const path of filesIn('web', /\.tsx?$/))
    for (const [, single, double] of read(path).matchAll(T_CALL))
      use((single ?? double).replace(/\\(['"\\])/g, '$1').replaceAll('\\n', '\n'), path);
  for (const path of filesIn('samples', /\.about\.json$/)) {
    const { title, summary } = JSON.parse(read(path));
    for (const text of [title, summary]) use(text, path);
  }
  const pairs = filesIn('web/views/language', /\.json$/).flatMap((path) => Object.entries(JSON.parse(read(path))));
  return { used, catalogue: new Map(pairs), placesOf: (text) => [...new Set(text.match(/\{\w+\}/g))].sort().join() };
}

export function problemsOf({ used, catalogue, placesOf }) {
  const problems = [];
  for (const [english, path] of used) {
    if (!catalogue.has(english) && hasWords(english)) problems.push({ kind: 'missing', english, path });
    else if (catalogue.has(english) && placesOf(catalogue.get(english)) !== placesOf(english))
      problems.push({ kind: 'other values than the English', english, path });
  }
  for (const english of catalogue.keys())
    if (!used.has(english)) problems.push({ kind: 'unused', english, path: 'catalogue' });
  return problems;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folders = process.argv.slice(2);
  let heading;
  for (const { kind, english, path } of [engineWording(), pageWording()].flatMap(problemsOf)) {
    if (folders.length && !folders.some((folder) => path.startsWith(folder))) continue;
    if (heading !== (heading = `# ${path}: ${kind}`)) console.log(heading);
    console.log(english);
  }
}
