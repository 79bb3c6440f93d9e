// The whole window takes dropped files. A view with a drop zone of its own calls preventDefault on the drop.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { InputFile } from '../engine/messages';
import { droppedFiles, pickedFiles } from '../lib/files';
import { t } from '../lib/i18n';
import { takeChosen } from '../state/chosen';
import { notify, showError } from '../state/notices';
import { receiveFiles } from '../state/opening';
import { plugins } from './plugins';

/** `joins` says that the user gave them to the active document. */
export async function takeFiles(files: readonly InputFile[], joins = false): Promise<void> {
  if (files.length === 0) return notify(t('The folder is empty.'), 'error');
  const takers = plugins.flatMap((plugin) => plugin.takeFiles ?? []);
  const pass = (index: number, rest: readonly InputFile[]): Promise<boolean> =>
    takers[index]?.(rest, (left) => pass(index + 1, left)) ?? receiveFiles(rest, { joins });
  await pass(0, files);
}

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

function useWindowDrops(): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const mounted = new AbortController();
    const options = { signal: mounted.signal };
    const hover = (event: DragEvent): void => {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      setOver(true);
    };
    const drop = (event: DragEvent): void => {
      if (event.defaultPrevented || !event.dataTransfer || !carriesFiles(event)) return;
      event.preventDefault();
      droppedFiles(event.dataTransfer)
        .then((chosen) => takeChosen(chosen, takeFiles))
        .catch(showError);
    };
    addEventListener('dragover', hover, options);
    addEventListener('dragleave', (event) => event.relatedTarget || setOver(false), options);
    addEventListener('drop', () => setOver(false), { ...options, capture: true });
    addEventListener('drop', drop, options);
    return () => mounted.abort();
  }, []);
  return isOver;
}

export const chooseFiles = (): void => document.getElementById('file-input')?.click();

export function DropTarget(): JSX.Element {
  const isOver = useWindowDrops();
  const pick = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    if (input.files?.length) takeChosen(pickedFiles(input.files), takeFiles).catch(showError);
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
  };
  return (
    <>
      <input id="file-input" type="file" multiple hidden onChange={pick} />
      {isOver && <div class="drop-veil" />}
    </>
  );
}
