import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Await, BasisBadge, Button, Empty, FileButton, formatPercent, Notice, receiveFiles } from '../../kit';
import { type Report, Select, select, selection, t, useRequest, viewState } from '../../kit';
import { HeatMap, type Row } from './HeatMap';
import { LocateError } from './LocateError';
import { baseName, type FileLines, type Frame, type Places, type SourceFile } from './types';

interface Place {
  path?: string;
  line?: number;
  /** The selected instruction when the user came here. Another one moves the view to its own line. */
  address?: string;
}

const place = viewState<Place>('source.place', {});

const goTo = (path: string, line?: number): void => {
  place.value = { path, line, address: selection.peek().address };
};

function useSelectedFrames(): Frame[] {
  const { address } = selection.value;
  const { data } = useRequest<Places>(address ? { query: 'source_at', addresses: [address] } : undefined);
  const frames = data?.places.find((found) => found.address === address)?.frames;
  useEffect(() => {
    const charged = frames?.find((frame) => frame.is_charged);
    // The selection may have moved on since this was drawn.
    const isCurrent = selection.peek().address === address;
    if (charged && isCurrent && place.value.address !== address) goTo(charged.path, charged.line);
  }, [frames]);
  return frames ?? [];
}

function fileLabel({ path, cycles, is_library: isLibrary }: SourceFile, all: SourceFile[], total: number): string {
  const isShared = all.some((other) => other.path !== path && baseName(other.path) === baseName(path));
  const name = isShared ? path.split('/').slice(-2).join('/') : baseName(path);
  const label = isLibrary ? t('{name} (library)', { name }) : name;
  return cycles ? `${label} · ${formatPercent(cycles / total)}` : label;
}

function CallChain({ frames }: { frames: Frame[] }): JSX.Element | null {
  const chain = frames.filter(({ path, line }) => path && line).reverse();
  if (chain.length < 2) return null;
  return (
    <nav class="source-chain small" aria-label={t('Calls that the selected instruction was inlined through')}>
      {chain.map(({ path, line, function: name }, index) => (
        <Button
          key={index}
          kind="link"
          title={name}
          aria-current={place.value.path === path && place.value.line === line}
          onClick={() => goTo(path, line)}
        >
          {`${baseName(path)}:${line}`}
        </Button>
      ))}
    </nav>
  );
}

function Files({ files, report }: { files: SourceFile[]; report: Report }): JSX.Element {
  const total = report.source_lines?.cycles ?? 0;
  const chosenFile = files.find((file) => file.path === place.value.path);
  const { path, has_text: hasText } = chosenFile ?? files.find((file) => file.has_text) ?? files[0];
  const frames = useSelectedFrames();
  const loaded = useRequest<FileLines>({ query: 'source_lines', path });
  const choose = (row: Row): void => {
    if (row.cost) select({ address: row.cost.address });
    goTo(path, row.line);
  };
  const options = files.map((file) => ({ value: file.path, label: fileLabel(file, files, total) }));
  return (
    <>
      <div class="toolbar source-toolbar">
        <Select label={t('Source file')} value={path} options={options} onChange={(chosen) => goTo(chosen)} />
        {total > 0 && <BasisBadge basis={report.run?.basis ?? 'modelled'} />}
        <span class="grow clip muted small" title={path}>
          {hasText ? path : t('Drop this file here to see its text.')}
        </span>
        <FileButton icon="file" onFiles={(added) => receiveFiles(added, { joins: true })}>
          {t('Add source files')}
        </FileButton>
        <LocateError />
      </div>
      <Await loaded={loaded}>
        {(file) => (
          <>
            {file.warning && <Notice tone="warning">{file.warning}</Notice>}
            <HeatMap
              file={file}
              total={total}
              line={file.path === place.value.path ? place.value.line : undefined}
              onChoose={choose}
            />
          </>
        )}
      </Await>
      <CallChain frames={frames} />
    </>
  );
}

export function SourceView({ report }: { report: Report }): JSX.Element {
  const { available, advice } = report.source_lines ?? {};
  const loaded = useRequest<{ files: SourceFile[] }>(available ? { query: 'source_files' } : undefined);
  if (!available) return <Empty>{advice}</Empty>;
  return (
    <Await loaded={loaded}>
      {({ files }) =>
        files.length > 0 ? (
          <Files files={files} report={report} />
        ) : (
          <Empty>{t('The debug information gives no line for any instruction.')}</Empty>
        )
      }
    </Await>
  );
}
