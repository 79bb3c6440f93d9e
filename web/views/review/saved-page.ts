// A copy of this page with a review in it.
const META_NAME = 'pipescope-review';

export function embeddedReview(): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${META_NAME}"]`)?.content;
}

/** The page as it was built: nothing that was drawn, and no earlier review. */
export function pageWith(link: string): string {
  const page = document.documentElement.cloneNode(true) as HTMLElement;
  for (const part of page.querySelectorAll(`#app > *, body > :not(#app, noscript, script), meta[name="${META_NAME}"]`))
    part.remove();
  page.removeAttribute('data-theme');
  page.querySelector('title')?.replaceChildren('Pipescope');
  const review = Object.assign(document.createElement('meta'), {
    name: META_NAME,
    content: link.slice(link.indexOf('#')),
  });
  page.querySelector('meta[charset]')?.after(review);
  return `<!doctype html>\n${page.outerHTML}`;
}
