/** Storage throws where the user has forbidden it, or it is full. What was to be kept then lasts as long as the page. */
export function withStorage<Result>(
  use: (storage: Storage) => Result,
  lasting: 'localStorage' | 'sessionStorage' = 'localStorage',
): Result | undefined {
  try {
    return use(window[lasting]);
  } catch {
    return undefined;
  }
}
