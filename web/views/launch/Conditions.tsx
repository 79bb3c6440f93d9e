// What changes the time but not the work: the state of the chip, and the model's constants.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, type BusyCores, Button, type ConstantOverrides, Dialog, formatCycles, type Report } from '../../kit';
import { FileButton, type InputFile, messageOf, notify, readText } from '../../kit';
import { Checkbox, RANGES, SearchInput, Segmented, type Setup, setup, t, useRequest } from '../../kit';
import { CalibrateButton } from './Calibration';
import { edit, editsOf, type Refusal, tell, tryChange } from './editing';
import type { Constant, LaunchAnswer } from './types';
import { ValueRow } from './ValueRow';

function choiceOf({ constants }: Setup): ConstantOverrides {
  return typeof constants === 'string' ? { set: constants } : (constants ?? {});
}

const choose = (change: ConstantOverrides): Refusal =>
  tryChange((before) => ({ constants: { ...choiceOf(before), ...change } }));

const asNumber = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));

// The engine checks what the file holds.
async function loadConstants([file]: InputFile[]): Promise<void> {
  try {
    const constants = JSON.parse(await readText(file)) as ConstantOverrides;
    tell(tryChange(() => ({ constants })));
  } catch (error) {
    notify(`${file.path}: ${messageOf(error)}`, 'error');
  }
}

function ConstantRow({
  constant: { name, value, meaning, source, default: usual, min, max },
}: {
  constant: Constant;
}): JSX.Element {
  const chosen = choiceOf(setup.value)[name];
  const undo = (
    <Button
      kind="quiet"
      icon="undo"
      label={t('Take back {name}', { name })}
      onClick={() => tell(choose({ [name]: undefined }))}
    />
  );
  return (
    <ValueRow
      name={name}
      value={String(chosen ?? value)}
      takes={{ min, max, step: 'any' }}
      placeholder={String(usual)}
      onValue={(text) => choose({ [name]: asNumber(text) })}
      buttons={chosen !== undefined && undo}
    >
      {meaning} · {source}
    </ValueRow>
  );
}

function ConstantsDialog({ report: { run }, onClose }: { report: Report; onClose(): void }): JSX.Element {
  const [filter, setFilter] = useState('');
  const loaded = useRequest<{ constants: Constant[] }>({
    query: 'constants',
    chip: run?.chip,
    constants: setup.value.constants,
  });
  const matches = ({ name, meaning }: Constant): boolean =>
    `${name} ${meaning}`.toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <Dialog title={t('Timing constants')} onClose={onClose}>
      <div class="row">
        <SearchInput class="grow" label={t('Filter')} value={filter} onChange={setFilter} />
        <FileButton onFiles={loadConstants}>{t('Load constants file')}</FileButton>
        <strong role="status">{formatCycles(run?.cycles ?? 0)}</strong>
      </div>
      <div class="launch-constants">
        <Await loaded={loaded}>
          {({ constants }) =>
            constants.filter(matches).map((constant) => <ConstantRow key={constant.name} constant={constant} />)
          }
        </Await>
      </div>
    </Dialog>
  );
}

export function Conditions({ report }: { report: Report }): JSX.Element {
  const [showsConstants, setShowsConstants] = useState(false);
  const launch = useRequest<LaunchAnswer>({ query: 'launch' }).data?.launch;
  const { mhz = launch?.mhz, busy_cores: busyCores = launch?.busy_cores } = editsOf(setup.value);
  const { set = 'board', ...overrides } = choiceOf(setup.value);
  const count = Object.values(overrides).filter((value) => value !== undefined).length;
  const busyRow = (kind: keyof BusyCores, name: string): JSX.Element => (
    <ValueRow
      name={name}
      value={String(busyCores?.[kind] || '')}
      takes={RANGES.busyCores}
      placeholder={t('only its own')}
      onValue={(text) =>
        edit(({ busy_cores = launch?.busy_cores }) => ({ busy_cores: { ...busy_cores, [kind]: asNumber(text) } }))
      }
    />
  );
  return (
    <div class="launch">
      <div class="launch-choice">
        <span>{t('Constants')}</span>
        <Segmented
          label={t('Set of constants')}
          value={set}
          options={[
            { value: 'board', label: t('Board') },
            { value: 'simulator', label: t('Simulator') },
          ]}
          onChange={(value) => tell(choose({ set: value }))}
        />
      </div>
      <div class="launch-choice">
        <span>{t('L2 cache')}</span>
        <Segmented
          label={t('L2 cache')}
          value={launch?.l2 ?? 'cold'}
          options={[
            { value: 'cold', label: t('Cold') },
            { value: 'warm', label: t('Warm') },
          ]}
          onChange={(l2) => tell(edit({ l2 }))}
        />
      </div>
      <ValueRow
        name={t('Clock')}
        detail="MHz"
        value={String(mhz ?? '')}
        takes={RANGES.mhz}
        placeholder={String(report.run?.mhz)}
        onValue={(text) => edit({ mhz: asNumber(text) })}
      />
      {busyRow('cube', t('Busy cube cores'))}
      {busyRow('vector', t('Busy vector cores'))}
      <Checkbox
        label={t('Step through every trip and block (slower)')}
        checked={setup.value.folding === 'off'}
        onChange={(steps) => tell(tryChange(() => ({ folding: steps ? 'off' : undefined })))}
      />
      <Button onClick={() => setShowsConstants(true)}>
        {count > 0 ? t('Override constants ({count} set)', { count }) : t('Override constants')}
      </Button>
      <CalibrateButton />
      {showsConstants && <ConstantsDialog report={report} onClose={() => setShowsConstants(false)} />}
    </div>
  );
}
