/** False where the browser refuses, as it does on a page served over plain HTTP. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Hears of text that is pasted anywhere but into a field. */
export function onPagePaste(use: (text: string) => unknown): void {
  addEventListener('paste', ({ target, clipboardData }) => {
    const isTyping = target instanceof Element && target.closest('input, textarea, [contenteditable]');
    if (!isTyping) use(clipboardData?.getData('text') ?? '');
  });
}
