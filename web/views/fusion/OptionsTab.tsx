import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { engine, type Fusion, type PipescopeError, t } from '../../kit';
import { OptionTable } from './OptionTable';
import { OptionText, SaveVendorJson } from './OptionText';
import { changeFusion, fusionSetup, unappliedOptions } from './state';
import type { Written } from './types';

const PAUSE_IN_TYPING_MS = 250;

export function OptionsTab({ fusion }: { fusion: Fusion }): JSX.Element {
  const { options, path, release } = fusionSetup();
  const [draft, showDraft] = useState(() => unappliedOptions.value.draft);
  const setDraft = (next: Written | undefined): void => {
    showDraft(next);
    unappliedOptions.value = { draft: next };
  };
  const [error, setError] = useState<string>();
  const written = draft ?? { options: typeof options === 'object' ? JSON.stringify(options) : options, path, release };

  // Half-written options are checked apart, so that their faults show here and the timeline stays.
  useEffect(() => {
    if (!draft) return;
    const overtaken = new AbortController();
    const apply = async (): Promise<void> => {
      await engine.request({ query: 'fusion_explain', ...draft }, { signal: overtaken.signal });
      setError(undefined);
      if ((await changeFusion(draft)) && !overtaken.signal.aborted) setDraft(undefined);
    };
    const show = ({ message }: PipescopeError): unknown => overtaken.signal.aborted || setError(message);
    const timer = setTimeout(() => apply().catch(show), PAUSE_IN_TYPING_MS);
    return () => {
      overtaken.abort();
      clearTimeout(timer);
    };
  }, [draft]);

  const write = async (text: string): Promise<void> => {
    if (!(await changeFusion({ options: text, path: fusion.options.path }))) return;
    setDraft(undefined);
    setError(undefined);
  };
  return (
    <div class="fusion-tab">
      <div class="stack pad scroll" role="group" aria-label={t('As you wrote them')}>
        <OptionText
          written={written}
          explanation={fusion.options}
          error={error}
          rows={3}
          onChange={(changes) => setDraft({ ...written, ...changes })}
        />
        <div class="row">
          <SaveVendorJson explanation={fusion.options} />
        </div>
      </div>
      <div class="scroll">
        <OptionTable explanation={fusion.options} isStale={Boolean(error)} onWrite={write} />
      </div>
    </div>
  );
}
