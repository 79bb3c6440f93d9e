// The options as text, the system and release that read them, and what there is to say about them.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Badge, Button, download, type FusionOptions, LoggedBadge, Notice, plainOptions, Select, t } from '../../kit';
import type { Written } from './types';

interface Props {
  written: Written;
  /** The last good one. */
  explanation?: FusionOptions;
  error?: string;
  rows: number;
  onChange(changes: Written): void;
}

export function OptionText({ written, explanation, error, rows, onChange }: Props): JSX.Element {
  const path = written.path ?? explanation?.path ?? 'captured';
  // The table and a file both write over the text, and the table keeps none of its comments.
  const [typed, setTyped] = useState('');
  // Text tells its own path. With none left, the present one stays.
  const type = (options: string): void => {
    setTyped(options);
    onChange({ options, path: options.trim() ? undefined : path });
  };
  return (
    <>
      <div class="row wrap">
        <Select
          label={t('Path')}
          value={path}
          options={[
            { value: 'captured', label: t('Captured graph (aclgraph)') },
            { value: 'compiled', label: t('Compiled graph (GE)') },
          ]}
          onChange={(next) => onChange({ path: next })}
        />
        {path === 'captured' && (
          <Select
            label={t('Release')}
            value={written.release ?? '2026-07'}
            options={plainOptions(['2026-07', '2026-05'] as const)}
            onChange={(release) => onChange({ release })}
          />
        )}
      </div>
      <textarea
        rows={rows}
        aria-label={t('Options as text')}
        aria-invalid={Boolean(error)}
        spellcheck={false}
        placeholder={t('Paste the Python dicts, a key=value:… string, or the JSON dump')}
        value={written.options ?? ''}
        onInput={(event) => type(event.currentTarget.value)}
      />
      {typed.trim() !== '' && typed !== written.options && (
        <div>
          <Button kind="link" onClick={() => type(typed)}>
            {t('Bring back what you typed')}
          </Button>
        </div>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      {!error &&
        explanation?.warnings.map(({ message, logged }, index) => (
          <p key={index} class="remark">
            {logged ? <LoggedBadge /> : <Badge tone="info">{t('beware')}</Badge>}
            <span>{message}</span>
          </p>
        ))}
    </>
  );
}

export function vendorJson({ vendor_json }: FusionOptions): string {
  return `${JSON.stringify(vendor_json, undefined, 2)}\n`;
}

export function SaveVendorJson({ explanation }: { explanation: FusionOptions }): JSX.Element | null {
  if (!explanation.vendor_json) return null;
  return (
    <Button
      icon="download"
      onClick={() => download('super_kernel_options.json', vendorJson(explanation), 'application/json')}
    >
      {t("Save the vendor's JSON")}
    </Button>
  );
}
