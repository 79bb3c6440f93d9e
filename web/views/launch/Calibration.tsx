// Fits constants to the profile among the open files (docs/accuracy.md).
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Button, type Column, type ConstantOverrides, Dialog, download, engine, files } from '../../kit';
import { formatMicroseconds, Notice, Sentences, setup, t, Table, useLoaded } from '../../kit';
import { tell, tryChange } from './editing';

interface TimedLaunch {
  name: string;
  detail?: string;
  measured: number;
  before: number;
  held_out: number;
}

interface Calibration {
  launches: TimedLaunch[];
  fitted: { name: string; before: number; after: number }[];
  constants: ConstantOverrides;
  is_better: boolean;
  sentence: string;
  notes: string[];
}

function errorColumn(title: string, key: 'before' | 'held_out'): Column<TimedLaunch> {
  const percent = (launch: TimedLaunch): number => 100 * (launch[key] / launch.measured - 1);
  return { title, numeric: true, cell: (launch) => `${percent(launch) > 0 ? '+' : ''}${percent(launch).toFixed(1)}%` };
}

function Result({ result, onClose }: { result: Calibration; onClose(): void }): JSX.Element {
  const { launches, fitted, constants, sentence, notes, is_better: isBetter } = result;
  const use = (): void => {
    onClose();
    tell(tryChange(() => ({ constants })));
  };
  return (
    <>
      <Notice tone={isBetter ? 'success' : 'warning'}>{sentence}</Notice>
      <div class="launch-constants" tabIndex={0}>
        <Table
          label={t('Launches')}
          rows={launches}
          columns={[
            { title: t('Launch'), cell: ({ name, detail = '' }) => `${name} ${detail}` },
            { title: t('Task Duration'), numeric: true, cell: ({ measured }) => formatMicroseconds(measured) },
            errorColumn(t('Error before'), 'before'),
            errorColumn(t('After, held out'), 'held_out'),
          ]}
        />
        <Table
          label={t('Timing constants')}
          rows={fitted}
          columns={[
            { title: t('Constant'), cell: ({ name }) => name },
            { title: t('Before the fit'), numeric: true, cell: ({ before }) => before },
            { title: t('After the fit'), numeric: true, cell: ({ after }) => after },
          ]}
        />
        <div class="muted small">
          <Sentences sentences={notes} />
        </div>
      </div>
      <div class="row">
        <Button kind={isBetter ? 'primary' : undefined} onClick={use}>
          {t('Use these constants')}
        </Button>
        <Button onClick={() => download('constants.json', `${JSON.stringify(constants, null, 2)}\n`)}>
          {t('Save constants file')}
        </Button>
      </div>
    </>
  );
}

function CalibrationDialog({ onClose }: { onClose(): void }): JSX.Element {
  // The subject and its launch are one of those timed, and must not stand for all.
  const { chip, edits, constants, shapes, instruction_limit: limit } = setup.value;
  const board = { chip, edits, constants, shapes: shapes?.attrs && { attrs: shapes.attrs }, instruction_limit: limit };
  const loaded = useLoaded(
    (signal) => engine.request<Calibration>({ query: 'calibrate', setup: board }, { files: files.value, signal }),
    [],
  );
  return (
    <Dialog title={t('Calibrate to your board')} onClose={onClose}>
      <Await loaded={loaded}>{(result) => <Result result={result} onClose={onClose} />}</Await>
    </Dialog>
  );
}

export function CalibrateButton(): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button title={t('Fit the constants to a board’s profile among the open files')} onClick={() => setIsOpen(true)}>
        {t('Calibrate')}
      </Button>
      {isOpen && <CalibrationDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}
