// The ways in which a review arrives: the address bar, a saved page, a paste and a drop.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, engine, type FileTaker, type InputFile, markEntry, onPagePaste, openReview } from '../../kit';
import { readText, returned, t, workspace } from '../../kit';
import { embeddedReview } from './saved-page';

const MARK = '#review=';
const HEAD_BYTES = 8192;

function openAddress(): boolean {
  if (!location.hash.startsWith(MARK)) return false;
  void openReview(location.hash).then((isOpen) => isOpen || markEntry());
  return true;
}

export function watchForReviews(): void {
  addEventListener('hashchange', openAddress);
  onPagePaste((text) => text.includes(MARK) && openReview(text));
  const embedded = embeddedReview();
  if (openAddress() || !embedded) return;
  void returned.then(() => {
    const { documents, pages, route } = workspace.peek();
    if (documents.length + pages.length === 0 && route === '') void openReview(embedded, t('This page'));
  });
}

export async function isReview(file: InputFile): Promise<boolean> {
  const head = await readText({ ...file, bytes: file.bytes.subarray(0, HEAD_BYTES) });
  return head.includes(MARK) && (await engine.inspect([file])).files[0]?.kind === 'review';
}

/** Each opens as a document of its own. One deep in a folder of other things is not what was meant. */
export const takeReviewFiles: FileTaker = async (files, next) => {
  const reviews: InputFile[] = [];
  for (const file of files)
    if ((!file.path.includes('/') || file.path.endsWith('.pipescope')) && (await isReview(file))) reviews.push(file);
  const others = files.filter((file) => !reviews.includes(file));
  let isTaken = false;
  for (const file of reviews) {
    if (!(await openReview(await readText(file), file.path))) return isTaken;
    isTaken = true;
  }
  return others.length > 0 ? next(others) : isTaken;
};

export function PasteLink(): JSX.Element {
  const [text, setText] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    void openReview(text);
  };
  return (
    <section class="stack">
      <h2>{t('Were you sent a link?')}</h2>
      <form class="row" onSubmit={submit}>
        <input
          class="grow"
          aria-label={t('Link to a review')}
          placeholder={t('Paste it here. A review file can be dropped like any other.')}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit" disabled={text.trim() === ''}>
          {t('Open the link')}
        </Button>
      </form>
    </section>
  );
}
