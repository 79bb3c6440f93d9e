import type { JSX } from 'preact';
import type { InputFile } from '../engine/messages';
import { pickedFiles } from '../lib/files';
import { takeChosen } from '../state/chosen';
import { showError } from '../state/notices';
import { Button, type ButtonProps } from './controls';

interface Props extends ButtonProps {
  folder?: boolean;
  onFiles(files: InputFile[]): unknown;
}

/** Opens the browser's file chooser. Its input is never in the document, where the page keeps just one. */
export function FileButton({ folder = false, onFiles, ...rest }: Props): JSX.Element {
  const choose = (): void => {
    const input = Object.assign(document.createElement('input'), {
      type: 'file',
      multiple: true,
      webkitdirectory: folder,
    });
    input.onchange = () => input.files?.length && takeChosen(pickedFiles(input.files), onFiles).catch(showError);
    input.click();
  };
  return <Button {...rest} onClick={choose} />;
}
