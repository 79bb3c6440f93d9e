// One tensor's map, with the accesses to the element that is chosen on it.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Await, Button, formatBytes, report, t, useRequest } from '../../kit';
import { ElementTrail } from '../values/Steps';
import { Accesses, selectAccess } from './Accesses';
import { CellGrid, Swatch } from './CellGrid';
import { cellText, paintAccesses, paintOfState, stateNames } from './painting';
import type { AccessesAnswer, Cell, Grid, MapAnswer } from './types';
import './tensors.css';

const ZOOM = 16;

interface Range {
  from: number;
  to: number;
}

function cellAt(grid: Grid, offset: number | undefined): number | undefined {
  if (offset === undefined || offset < grid.from || offset >= grid.to) return undefined;
  const at = offset - grid.from;
  const row = Math.floor(at / grid.pitch / grid.cell_lines);
  return row * grid.columns + Math.floor((at % grid.pitch) / grid.cell_bytes);
}

const showsElements = (map: MapAnswer): boolean => map.cell_lines === 1 && map.cell_bytes === map.element_bytes;

/** It starts on a multiple of its own length's half, so that tiles stay lined up. */
function rangeAround(map: MapAnswer, offset: number, bytes: number): Range {
  const half = 2 ** Math.ceil(Math.log2(Math.max(bytes / 2, map.columns * map.element_bytes)));
  const from = Math.round(offset / half - 1) * half;
  if (offset < 0 || offset >= map.whole_bytes) return { from, to: from + 2 * half };
  return { from: Math.max(from, 0), to: Math.min(Math.max(from, 0) + 2 * half, map.whole_bytes) };
}

function Legend({ cells }: { cells: Cell[] }): JSX.Element {
  const names = stateNames();
  const states = [...new Set(cells.map(({ state }) => state))].filter((state) => state !== 'none');
  return (
    <div class="tensors-legend muted small">
      {states.map((state) => (
        <span key={state}>
          <Swatch paint={paintOfState(state)} /> {names[state]}
        </span>
      ))}
      <span>{t('The shade changes with the block.')}</span>
    </div>
  );
}

interface Props {
  name: string;
  columns: number;
  rows: number;
  /** Of the element that is chosen at first. */
  offset?: number;
}

export function TensorMap({ name, columns, rows, offset: first }: Props): JSX.Element {
  const [zooms, setZooms] = useState<Range[]>([]);
  const [offset, setOffset] = useState(first);
  const loaded = useRequest<MapAnswer>({ query: 'tensor_map', tensor: name, rows, columns, ...zooms.at(-1) });
  const touched = useRequest<AccessesAnswer>(
    offset === undefined ? undefined : { query: 'tensor_accesses', tensor: name, offset },
  );
  // Only the user's own choice moves the selection.
  const [choices, setChoices] = useState(0);
  const followed = useRef(0);
  useEffect(() => {
    if (touched.loading || followed.current === choices) return;
    followed.current = choices;
    const access = touched.data?.accesses[0] ?? touched.data?.write_before;
    if (access) selectAccess(access);
  }, [touched.data, touched.loading, choices]);
  const choose = (cell: Cell): void => {
    if (cell.offset === undefined) return;
    setOffset(cell.offset);
    setChoices(choices + 1);
  };
  const draw = (map: MapAnswer): JSX.Element => {
    const chosen = cellAt(map, offset);
    const zoom = (isInward: boolean): void => {
      if (!isInward) setZooms(zooms.slice(0, -1));
      else if (!showsElements(map) && !loaded.loading)
        setZooms([...zooms, rangeAround(map, chosen === undefined ? map.from : offset!, (map.to - map.from) / ZOOM)]);
    };
    const visit = (cell: Cell): void => {
      choose(cell);
      setZooms([rangeAround(map, cell.offset!, rows * columns * map.element_bytes)]);
    };
    const outside = (cell: Cell, words: string): JSX.Element | false =>
      cell.state !== 'none' && (
        <Button kind="link" class="tensors-outside small" onClick={() => visit(cell)}>
          <Swatch paint={paintOfState(cell.state)} /> {`${words}: ${cellText(cell)}`}
        </Button>
      );
    return (
      <div class="tensors-map" style={{ maxWidth: columns * 14 }}>
        <div class="row small">
          <span class="mono grow">{`${map.first} … ${map.last}`}</span>
          <Button
            kind="quiet"
            icon="plus"
            label={t('Zoom in')}
            disabled={showsElements(map)}
            onClick={() => zoom(true)}
          />
          <Button
            kind="quiet"
            icon="minus"
            label={t('Zoom out')}
            disabled={!zooms.length}
            onClick={() => zoom(false)}
          />
        </div>
        {outside(map.before, t('Before the start'))}
        <CellGrid
          label={t('Map of {name}. Arrow keys choose a cell; + and - zoom.', { name })}
          columns={map.columns}
          paints={map.cells.map(paintAccesses)}
          chosen={chosen}
          onChoose={(index) => choose(map.cells[index])}
          onZoom={zoom}
        />
        {outside(map.after, t('Past the end'))}
        <Legend cells={map.cells} />
        <p class="small" role="status">
          <span class="muted">{t('A cell is {size}.', { size: formatBytes(map.cell_bytes * map.cell_lines) })}</span>{' '}
          {chosen !== undefined && map.cells[chosen] && (
            <>
              <span class="mono">{touched.data?.place}</span> {cellText(map.cells[chosen])}
            </>
          )}
        </p>
        {offset !== undefined && <Await loaded={touched}>{(answer) => <Accesses answer={answer} />}</Await>}
        {offset !== undefined && offset >= 0 && report.value?.values && <ElementTrail tensor={name} offset={offset} />}
      </div>
    );
  };
  return <Await loaded={loaded}>{draw}</Await>;
}
