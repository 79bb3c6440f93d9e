import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../lib/i18n';
import { redoStep, undoStep } from '../state/commands';
import { isTextField, undoHistory } from '../state/workspace';
import { Button } from '../ui/controls';

// Text that is being typed has an Undo of its own, and what lies behind a dialog is out of reach.
function onKeyDown(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
  const field = document.activeElement;
  if ((isTextField(field) && !field?.matches('[data-is-draft=false]')) || document.querySelector('dialog[open]'))
    return;
  event.preventDefault();
  void (key === 'y' || event.shiftKey ? redoStep() : undoStep());
}

export function UndoButtons(): JSX.Element | null {
  const last = useComputed(() => undoHistory.value.past.at(-1)?.label).value;
  const next = useComputed(() => undoHistory.value.future.at(0)?.label).value;
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <>
      <Button
        kind="quiet"
        icon="undo"
        label={t('Undo')}
        title={last ? t('Undo: {step} (Ctrl+Z)', { step: last }) : t('Undo')}
        disabled={!last}
        onClick={undoStep}
      />
      <Button
        kind="quiet"
        icon="undo"
        class="mirrored"
        label={t('Redo')}
        title={next ? t('Redo: {step} (Ctrl+Shift+Z)', { step: next }) : t('Redo')}
        disabled={!next}
        onClick={redoStep}
      />
    </>
  );
}
