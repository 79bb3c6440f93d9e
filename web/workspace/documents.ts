// Finding, adding, changing and closing documents.
import type { Action, Build, Document, DocumentId, PageDocument, Place, States, View, Workspace } from './types';

export const EMPTY: Workspace = { route: '', documents: [], pages: [], waiting: [], states: {}, nextId: 1 };

export const documentOf = ({ documents }: Workspace, id: DocumentId | undefined): Document | undefined =>
  documents.find((document) => document.id === id);

export const activeOf = (workspace: Workspace): Document | undefined => documentOf(workspace, workspace.activeId);

export const visitedOf = ({ pages, visitedId }: Workspace): PageDocument | undefined =>
  pages.find(({ id }) => id === visitedId);

export const inOrder =
  (...actions: Action[]): Action =>
  (workspace) =>
    actions.reduce((changed, action) => action(changed), workspace);

/** Nothing happens if it has been closed meanwhile. */
export const changeDocument =
  (id: DocumentId | undefined, change: (document: Document) => Partial<Document>): Action =>
  (workspace) => {
    const index = workspace.documents.findIndex((document) => document.id === id);
    if (index < 0) return workspace;
    const documents = [...workspace.documents];
    documents[index] = { ...documents[index], ...change(documents[index]) };
    return { ...workspace, documents };
  };

export const changeView = (id: DocumentId | undefined, change: (view: View) => View): Action =>
  changeDocument(id, ({ view }) => ({ view: { ...view, ...change(view) } }));

/** Events are numbered anew by each analysis, and times mean little once the total has changed. */
export const withoutTimes = (view: View): View => ({
  ...view,
  selection: { address: view.selection?.address },
  window: undefined,
  cursor: undefined,
});

export function newDocument(id: DocumentId, build: Build, rest: Partial<Document> = {}): Document {
  return { title: '', comments: [], draft: '', view: {}, ...rest, id, build };
}

/** A document that is no longer open is passed over. */
export const goTo =
  ({ route, activeId, visitedId }: Place): Action =>
  (workspace) => ({
    ...workspace,
    route,
    activeId: activeId === undefined || documentOf(workspace, activeId) ? activeId : workspace.activeId,
    visitedId: workspace.pages.find(({ id }) => id === visitedId)?.id,
  });

/** Shows a document of either kind. */
export const show =
  (id: DocumentId): Action =>
  (workspace) => {
    const page = workspace.pages.find((candidate) => candidate.id === id);
    const place = page
      ? { route: page.route, activeId: workspace.activeId, visitedId: id }
      : { route: '', activeId: id };
    return goTo(place)(workspace);
  };

export const changeAndShow = (id: DocumentId, change: (document: Document) => Partial<Document>): Action =>
  inOrder(changeDocument(id, change), show(id));

export const addDocument =
  (build: Build, rest?: Partial<Document>): Action =>
  (workspace) => {
    const { documents, nextId: id } = workspace;
    return { ...workspace, documents: [...documents, newDocument(id, build, rest)], nextId: id + 1 };
  };

const showLatest: Action = (workspace) => show(workspace.nextId - 1)(workspace);

export const openDocument = (build: Build, rest?: Partial<Document>): Action =>
  inOrder(addDocument(build, rest), showLatest);

export const openPage = (page: Omit<PageDocument, 'id'>): Action =>
  inOrder(
    (workspace) => ({
      ...workspace,
      pages: [...workspace.pages, { ...page, id: workspace.nextId }],
      nextId: workspace.nextId + 1,
    }),
    showLatest,
  );

/** Enters something on the tool page that is shown: a page document's, else the user's own. */
export const enter =
  (changes: States): Action =>
  (workspace) => {
    const visited = visitedOf(workspace);
    if (!visited) return { ...workspace, states: { ...workspace.states, ...changes } };
    const changed = { ...visited, states: { ...visited.states, ...changes } };
    return { ...workspace, pages: workspace.pages.map((page) => (page === visited ? changed : page)) };
  };

function successorOf({ documents }: Workspace, closed: Document): DocumentId | undefined {
  const index = documents.indexOf(closed);
  const parent = documents.find(({ id }) => id === closed.inside?.parent);
  return (parent ?? documents[index - 1] ?? documents[index + 1])?.id;
}

export const close =
  (id: DocumentId): Action =>
  (workspace) => {
    const active = activeOf(workspace);
    return {
      ...workspace,
      documents: workspace.documents.filter((document) => document.id !== id),
      pages: workspace.pages.filter((page) => page.id !== id),
      waiting: workspace.waiting.map((waiting) => ({
        ...waiting,
        candidates: waiting.candidates.filter((candidate) => candidate !== id),
      })),
      activeId: active?.id === id ? successorOf(workspace, active) : active?.id,
      visitedId: workspace.visitedId === id ? undefined : workspace.visitedId,
    };
  };

/** The user's own tool pages stay. */
export const closeAll: Action = ({ route, states, nextId }) => ({ ...EMPTY, route, states, nextId });
