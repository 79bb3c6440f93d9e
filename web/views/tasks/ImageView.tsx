import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Button, type Column, download, engine, formatAddress, formatBytes, formatCount } from '../../kit';
import { Pager, showError, t, Table, useRequest } from '../../kit';
import type { ImageAnswer, ImageField } from './types';

export type ImageName = 'topo' | 'bin' | 'ready';

const WINDOW_BYTES = 1024;

async function save(image: ImageName): Promise<void> {
  const { hex = '' } = await engine.request<ImageAnswer>({ query: 'topo_image', image, bytes: 0, whole: true });
  const bytes = new Uint8Array(hex.length / 2).map((_, index) => parseInt(hex.slice(2 * index, 2 * index + 2), 16));
  download(`${image}_cache.bin`, bytes);
}

function columnsFor(fields: ImageField[]): Column<ImageField>[] {
  const startsPart = (field: ImageField): boolean => fields[fields.indexOf(field) - 1]?.part !== field.part;
  const spaced = ({ hex, size }: ImageField): string =>
    hex.replace(/..(?=.)/g, '$& ') + (2 * size > hex.length ? ' …' : '');
  return [
    { title: t('Offset'), cell: ({ offset }) => <span class="mono muted">{formatAddress(offset)}</span> },
    { title: t('Bytes'), cell: (field) => <span class="mono">{spaced(field)}</span> },
    {
      title: t('Part'),
      cell: (field) =>
        startsPart(field) && <strong class={field.is_virtual ? 'tasks-virtual' : undefined}>{field.part}</strong>,
    },
    { title: t('Field'), cell: ({ name }) => name },
    { title: t('Value'), cell: ({ value }) => <span class="mono">{value}</span> },
  ];
}

export function ImageView({ image }: { image: ImageName }): JSX.Element {
  const [offset, setOffset] = useState(0);
  const loaded = useRequest<ImageAnswer>({ query: 'topo_image', image, offset, bytes: WINDOW_BYTES });
  return (
    <Await loaded={loaded}>
      {({ size, fields, first_virtual_offset: firstVirtual }) => {
        const last = fields.at(-1);
        const label = t('bytes {first} to {last} of {size}', {
          first: formatCount(offset),
          last: formatCount(last ? last.offset + last.size : offset),
          size: formatCount(size),
        });
        // A leaf's code is one field, and may be longer than the window.
        const move = (next: number): void => setOffset(next > offset && last ? last.offset + last.size : next);
        return (
          <>
            <div class="toolbar wrap">
              <Button icon="download" onClick={() => save(image).catch(showError)}>
                {t('Download ({size})', { size: formatBytes(size) })}
              </Button>
              {firstVirtual && (
                <Button kind="quiet" onClick={() => setOffset(firstVirtual)}>
                  {t('Go to the virtual nodes')}
                </Button>
              )}
              <span class="grow" />
              <Pager
                first={offset}
                step={WINDOW_BYTES}
                total={last && last.offset + last.size === size ? 0 : size}
                label={label}
                onChange={move}
              />
            </div>
            <div
              key={offset}
              class="scroll tasks-table"
              tabIndex={0}
              role="group"
              aria-label={t('Fields of the image')}
            >
              <Table label={t('Fields of the image')} rows={fields} columns={columnsFor(fields)} />
            </div>
          </>
        );
      }}
    </Await>
  );
}
