// The ways in which a review arrives: the address bar, a saved page, a paste and a drop.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, engine, type InputFile, openReview, report, route, t } from '../../kit';
import { returned } from '../../state/history';
import { embeddedReview } from './saved-page';

const MARK = '#review=';
const HEAD_BYTES = 8192;

function onPaste({ target, clipboardData }: ClipboardEvent): void {
  const text = clipboardData?.getData('text') ?? '';
  const isTyping = target instanceof Element && target.closest('input, textarea, [contenteditable]');
  if (!isTyping && text.includes(MARK)) void openReview(text);
}

export function watchForReviews(): void {
  const openAddress = (): boolean => location.hash.startsWith(MARK) && Boolean(openReview(location.hash));
  addEventListener('hashchange', openAddress);
  addEventListener('paste', onPaste);
  const embedded = embeddedReview();
  if (openAddress() || !embedded) return;
  void returned.then(() => {
    if (!report.peek() && route.peek() === '') void openReview(embedded, t('This page'));
  });
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(bytes);
}

export async function takeReviewFile(files: readonly InputFile[]): Promise<boolean> {
  if (files.length !== 1 || !decode(files[0].bytes.subarray(0, HEAD_BYTES)).includes(MARK)) return false;
  if ((await engine.inspect(files)).files[0]?.kind !== 'review') return false;
  await openReview(decode(files[0].bytes), files[0].path);
  return true;
}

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
