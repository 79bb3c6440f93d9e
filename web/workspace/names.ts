// Names that tell the documents apart.
import { baseName, holderOf, nameOf } from './builds';
import type { Document, DocumentId } from './types';

/** The vendor's names have a hash of 32 digits, after which the part that tells them apart would be out of sight. */
export const withShortHashes = (name: string): string => name.replace(/(?<=_[\da-f]{6})[\da-f]{26}(?![\da-f])/g, '…');

const fileOf = ({ build }: Document): string => holderOf(build)?.path ?? build.subject.file;

// From the shortest that may do to the longest.
const MARKS: ((document: Document) => string)[] = [
  (document) => baseName(fileOf(document)),
  fileOf,
  ({ build }) => baseName(build.subject.file),
  ({ build }) => build.subject.file,
  ({ build }) => nameOf(build.subject),
  ({ build }) => baseName(build.launch[0]?.path ?? ''),
];

/** Drops the folders that all of the paths share, at their start and at their end. */
function distinctParts(paths: string[]): string[] {
  let parts = paths.map((path) => path.split('/'));
  for (const end of [0, -1])
    while (parts.every((list) => list.length > 1 && list.at(end) === parts[0].at(end)))
      parts = parts.map((list) => (end === 0 ? list.slice(1) : list.slice(0, -1)));
  return parts.map((list) => list.join('/'));
}

function namesakesAmong(documents: readonly Document[], names: Map<DocumentId, string>): Document[][] {
  const groups = new Map<string, Document[]>();
  for (const document of documents) {
    const name = names.get(document.id)!;
    if (groups.has(name)) groups.get(name)!.push(document);
    else groups.set(name, [document]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Its title, and as much of where it came from as sets it apart. `fromReview` is the words for that origin. */
export function namesOf(documents: readonly Document[], fromReview: string): Map<DocumentId, string> {
  const names = new Map(
    documents.map(({ id, title, build }) => [id, title.trim() || withShortHashes(build.subject.title)]),
  );
  for (const mark of [({ origin }: Document) => (origin === 'link' ? fromReview : ''), ...MARKS])
    for (const group of namesakesAmong(documents, names)) {
      const marks = group.map(mark);
      if (new Set(marks).size === 1) continue;
      for (const [index, part] of distinctParts(marks).entries())
        if (part) names.set(group[index].id, `${names.get(group[index].id)} · ${withShortHashes(part)}`);
    }
  for (const group of namesakesAmong(documents, names))
    for (const [index, { id }] of group.entries()) if (index > 0) names.set(id, `${names.get(id)} (${index + 1})`);
  return names;
}
