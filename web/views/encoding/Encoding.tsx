// The bits of one instruction, field by field.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Badge, Facts, PipeLabel, t, Table, useRequest } from '../../kit';
import './encoding.css';

type Certainty = 'confirmed' | 'reported' | 'inferred' | 'unknown';

interface BitField {
  name: string;
  kind: string;
  bits: [number, number][];
  value: string;
  text?: string;
  certainty: Certainty;
}

interface Answer {
  word: string;
  width: number;
  text: string;
  certainty: Certainty;
  fields: BitField[];
  pipe?: string;
  mask?: string;
  value?: string;
  syntax?: string;
  summary?: string;
}

function CertaintyBadge({ certainty }: { certainty: Certainty }): JSX.Element {
  const { tone, name, evidence } = (
    {
      confirmed: {
        tone: 'success',
        name: t('confirmed'),
        evidence: t("By the vendor's sources or logs, or by real files"),
      },
      reported: { tone: 'info', name: t('reported'), evidence: t('Only by an independent emulator') },
      inferred: { tone: 'warning', name: t('inferred'), evidence: t('From neighbouring instructions or chips') },
      unknown: { tone: undefined, name: t('unknown'), evidence: t('Nothing is known of these bits') },
    } as const
  )[certainty];
  return (
    <Badge tone={tone} title={evidence}>
      {name}
    </Badge>
  );
}

function Bits({ answer: { word, fields }, picked }: { answer: Answer; picked?: BitField }): JSX.Element {
  const runs = fields.flatMap((field) => field.bits.map(([high, low]) => ({ field, high, low })));
  const digits = (high: number, low: number): string =>
    BigInt.asUintN(high - low + 1, BigInt(word) >> BigInt(low))
      .toString(2)
      .padStart(high - low + 1, '0');
  return (
    <div class="encoding-bits mono" aria-hidden="true">
      {runs
        .sort((a, b) => b.high - a.high)
        .map(({ field, high, low }) => (
          <div
            key={`${high} ${field.name}`}
            data-kind={field.kind}
            class={field === picked ? 'is-picked' : undefined}
            title={field.name}
          >
            <div class="encoding-numbers muted">
              <span>{high}</span>
              {high > low && <span>{low}</span>}
            </div>
            <div class="encoding-digits">{digits(high, low)}</div>
            <div class="encoding-name clip">{field.name}</div>
          </div>
        ))}
    </div>
  );
}

function Explanation({ answer }: { answer: Answer }): JSX.Element {
  const [picked, setPicked] = useState<BitField>();
  const ranges = ({ bits }: BitField): string =>
    bits.map(([high, low]) => (high > low ? `${high}:${low}` : high)).join(', ');
  return (
    <div class="stack" data-testid="encoding">
      <div class="row wrap">
        <strong class="mono">{answer.text}</strong>
        <CertaintyBadge certainty={answer.certainty} />
        {answer.pipe && <PipeLabel pipe={answer.pipe} />}
      </div>
      <p>{answer.summary ?? t('No known instruction has these bits.')}</p>
      <Bits answer={answer} picked={picked} />
      <Facts
        rows={[
          [t('Word'), <code>{answer.word}</code>],
          [t('Matched by'), answer.mask && <code>{`word & ${answer.mask} == ${answer.value}`}</code>],
          [t('Syntax'), answer.syntax && <code>{answer.syntax}</code>],
        ]}
      />
      <Table
        label={t('Bit fields')}
        rows={answer.fields}
        onPick={(field: BitField) => setPicked(field)}
        isPicked={(field) => field === picked}
        columns={[
          { title: t('Field'), cell: (field) => field.name },
          { title: t('Bits'), cell: (field) => <code>{ranges(field)}</code> },
          { title: t('Value'), cell: (field) => <code>{field.value}</code> },
          { title: t('Meaning'), cell: (field) => <code>{field.text}</code> },
          { title: t('How sure'), cell: (field) => <CertaintyBadge certainty={field.certainty} /> },
        ]}
      />
    </div>
  );
}

/** Of a word, or of the instruction at an address of an analysed kernel. */
export function Encoding(
  props: { word: string; chip: string; context: string } | { address: string; analysis: string },
): JSX.Element {
  const loaded = useRequest<Answer>({ query: 'encoding', ...props });
  return <Await loaded={loaded}>{(answer) => <Explanation answer={answer} />}</Await>;
}
