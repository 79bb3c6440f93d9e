// The editor's keys and the assembly language, for reading beside the program.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { SearchInput, t } from '../../kit';
import type { HelpEntry } from './syntax';

const MAX_MATCHES = 100;

/** With nothing to search for, all but the chip's own instructions, of which there are hundreds. */
function matching(entries: readonly HelpEntry[], search: string): HelpEntry[] {
  const wanted = search.trim().toLowerCase();
  return entries.filter(({ kind, syntax, summary }) =>
    wanted ? `${syntax} ${summary}`.toLowerCase().includes(wanted) : kind !== 'instruction',
  );
}

function Basics(): JSX.Element {
  return (
    <>
      <p>
        {t(
          'Write one statement on each line. A kernel starts with .kernel and ends with END. NAME = 4KiB defines a constant, and a semicolon starts a comment.',
        )}
      </p>
      <p>
        {t(
          'Ctrl + Space completes, Ctrl + F searches, Ctrl + Z undoes, Alt + ↑ and Alt + ↓ move a line, and Tab leaves the editor.',
        )}
      </p>
    </>
  );
}

export function Help({ entries }: { entries: readonly HelpEntry[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const matches = matching(entries, search);
  return (
    <div class="scroll pad stack" data-testid="assembly-help">
      <SearchInput label={t("Search the statements and the chip's instructions")} value={search} onChange={setSearch} />
      {!search && <Basics />}
      <dl class="playground-reference">
        {matches.slice(0, MAX_MATCHES).map(({ syntax, summary }, index) => (
          <div key={index}>
            <dt>
              <code>{syntax}</code>
            </dt>
            <dd>{summary}</dd>
          </div>
        ))}
      </dl>
      {search && matches.length === 0 && <p class="muted">{t('No statement matches.')}</p>}
      {matches.length > MAX_MATCHES && <p class="muted">{t('There are more. Type more to narrow the search.')}</p>}
    </div>
  );
}
