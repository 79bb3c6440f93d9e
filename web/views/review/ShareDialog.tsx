import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { active, baseAddress, Button, Checkbox, commentedRelatives, copyText, Dialog, download } from '../../kit';
import { type Exposure, Field, fileStem, formatBytes, formatCount, isBaseAddress, type MadeReview } from '../../kit';
import { makeReview, messageOf, Notice, pageSharing, route, setBaseAddress, setTitle } from '../../kit';
import { type ShareChoices, splitRoute, t, workspace } from '../../kit';
import { draft, reviewTitle } from './places';
import { pageWith } from './saved-page';

const TYPING_PAUSE_MS = 200;

// Nothing stale is ever offered: the review is withdrawn as soon as what it was made from changes.
function useReview(choices: ShareChoices, base: string): { made?: MadeReview; error?: string } {
  const key = JSON.stringify([choices, base, reviewTitle.value]);
  const [result, setResult] = useState<{ key?: string; made?: MadeReview; error?: string }>({});
  useEffect(() => {
    const make = (): unknown =>
      makeReview(choices, base).then(
        (made) => setResult({ key, made }),
        (error) => setResult({ key, error: messageOf(error) }),
      );
    const timer = setTimeout(make, result.key ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [key]);
  return result.key === key ? result : {};
}

function partsOf({ main, baseline, comments }: MadeReview): string[] {
  const named = (side: MadeReview['main']): string[] =>
    side?.files.map(({ path, bytes }) => `${path} (${formatBytes(bytes)})`) ?? [];
  const written = draft.value.trim()
    ? t('Comments: {count}, with the one that you are writing', { count: comments })
    : t('Comments: {count}', { count: comments });
  return [
    ...named(main),
    ...named(baseline).map((name) => t('Old: {name}', { name })),
    t('The launch, the settings and the view'),
    ...(comments > 0 ? [written] : []),
  ];
}

function Contents({ made }: { made: MadeReview }): JSX.Element {
  const { link, main, baseline } = made;
  const count = formatCount(link.length);
  if (!main)
    return (
      <p>
        <strong>{t('The link has {count} characters, and contains what is entered on this page.', { count })}</strong>{' '}
        {t('It travels as it was typed, with any comments and paths in it.')}{' '}
        {t('No open document travels, and no progress in the lessons.')}
      </p>
    );
  return (
    <>
      <p>
        <strong>
          {main.has_code || baseline?.has_code
            ? t("The link has {count} characters, and contains the kernel's code.", { count })
            : t('The link has {count} characters, and contains the files that were analysed.', { count })}
        </strong>{' '}
        {(main.has_tensors || baseline?.has_tensors) && <strong>{t('It contains the tensors too.')} </strong>}
        {t('Anyone with the link can read it all. Nothing is uploaded.')}
      </p>
      <p class="review-parts small muted" role="note" tabIndex={0} aria-label={t('What travels')}>
        {partsOf(made).join(' · ')}
      </p>
    </>
  );
}

function Exposed({ heading, found }: { heading: string; found: Exposure[] }): JSX.Element | null {
  if (found.length === 0) return null;
  return (
    <Notice tone="warning">
      {heading}
      <ul class="review-exposed mono small" tabIndex={0} aria-label={heading}>
        {found.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </Notice>
  );
}

function Exposures({ made: { main, exposed } }: { made: MadeReview }): JSX.Element {
  const ofPaths = main
    ? t(
        "The review holds these local paths, which are in the kernel's constant data or settings and cannot be removed:",
      )
    : t('What is entered holds these local paths:');
  return (
    <>
      <Exposed heading={ofPaths} found={exposed.filter(({ is_path }) => is_path)} />
      <Exposed
        heading={t("The review holds this text, which is in the kernel's constant data:")}
        found={exposed.filter(({ is_path }) => !is_path)}
      />
    </>
  );
}

function Ways({ made, name }: { made?: MadeReview; name: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  const link = made && made.too_long_for !== 'browsers' ? made.link : '';
  const copy = async (): Promise<void> => {
    field.current?.select();
    if ((await copyText(link)) || document.execCommand('copy')) setCopied(link);
  };
  const prefersFile = Boolean(made?.too_long_for);
  return (
    <>
      <div class="row">
        <input
          ref={field}
          class="grow mono"
          readOnly
          aria-label={t('Link')}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Button
          kind={prefersFile ? 'plain' : 'primary'}
          icon={copied === link ? 'check' : 'link'}
          disabled={!link}
          onClick={copy}
        >
          <span aria-live="polite">{copied === link ? t('Copied') : t('Copy link')}</span>
        </Button>
      </div>
      <div class="row wrap">
        <Button
          kind={prefersFile ? 'primary' : 'plain'}
          icon="download"
          disabled={!made}
          onClick={() => made && download(`${name}.pipescope`, made.file)}
        >
          {t('Save a review file')}
        </Button>
        <Button
          icon="download"
          disabled={!made}
          onClick={() => made && download(`${name}.html`, pageWith(made.link), 'text/html')}
        >
          {t('Save a page that opens by itself')}
        </Button>
      </div>
    </>
  );
}

const sourceChoice = (isOperator = false): string =>
  isOperator
    ? t('Include the tiling library, source text, debug information and paths')
    : t('Include source text, debug information and paths');

export function ShareDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [choices, setChoices] = useState<ShareChoices>({});
  const [base, setBase] = useState(baseAddress);
  const isValid = isBaseAddress(base.trim());
  const { made, error } = useReview(choices, isValid ? base.trim() : '');
  const open = route.value === '' ? active.value : undefined;
  const relatives = open ? commentedRelatives(workspace.value, open).map(({ build }) => build.subject.title) : [];
  const extra = open
    ? sourceChoice(open.build.subject.is_operator)
    : pageSharing.get(splitRoute(route.value)[0])?.extra?.();
  const changeBase = ({ currentTarget: { value } }: JSX.TargetedEvent<HTMLInputElement>): void => {
    setBase(value);
    setBaseAddress(value.trim());
  };
  return (
    <Dialog title={t('Share this view')} onClose={onClose}>
      {open && (
        <Field label={t('Title')}>
          <input
            autofocus
            value={reviewTitle.value}
            placeholder={open.build.subject.title}
            onInput={(event) => setTitle(event.currentTarget.value)}
          />
        </Field>
      )}
      <div class="review-contents stack" data-busy={!made && !error ? '' : undefined}>
        {made ? (
          <Contents made={made} />
        ) : error ? (
          <Notice tone="error">{error}</Notice>
        ) : (
          <p class="muted">{t('Working…')}</p>
        )}
        {made && <Exposures made={made} />}
        {made?.too_long_for && (
          <Notice tone="warning">
            {made.too_long_for === 'chat'
              ? t('Chat programs may cut a link of this length short. A file is safer.')
              : t('That is too long for a browser to open. Send a file instead.')}
          </Notice>
        )}
      </div>
      <Ways
        made={isValid ? made : undefined}
        name={fileStem(open ? reviewTitle.value || open.build.subject.title : route.value)}
      />
      <div class="review-choices stack">
        {extra && (
          <Checkbox
            label={extra}
            checked={Boolean(choices.withSource)}
            onChange={(withSource) => setChoices({ ...choices, withSource })}
          />
        )}
        {(open?.build.setup.data ?? open?.baseline?.setup.data) && (
          <Checkbox
            label={t('Include the tensors')}
            checked={Boolean(choices.withTensors)}
            onChange={(withTensors) => setChoices({ ...choices, withTensors })}
          />
        )}
        {relatives.length > 0 && (
          <Checkbox
            label={t('Include the comments on {names}', { names: relatives.join(', ') })}
            checked={!choices.withoutRelatives}
            onChange={(included) => setChoices({ ...choices, withoutRelatives: !included })}
          />
        )}
        {open?.baseline && (
          <Checkbox
            label={t('Include what it is compared with')}
            checked={!choices.withoutBaseline}
            onChange={(included) => setChoices({ ...choices, withoutBaseline: !included })}
          />
        )}
        <Field
          label={t('Address of the page, if your team hosts it')}
          hint={t('Without one, the reviewer pastes the link into their own copy of Pipescope.')}
          error={isValid ? undefined : t('Give the whole address, starting with https:// or http://.')}
        >
          <input type="url" value={base} placeholder="https://example.com/pipescope/" onInput={changeBase} />
        </Field>
      </div>
    </Dialog>
  );
}
