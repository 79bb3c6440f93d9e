import type { JSX } from 'preact';
import { t } from '../lib/i18n';
import { pipeColour } from '../lib/pipes';
import { openSample, samples } from '../state/samples';
import { Button } from '../ui/controls';
import { FileButton } from '../ui/FileButton';
import { Icon } from '../ui/Icon';
import { chooseFiles, takeFiles } from './DropTarget';
import { Outlet } from './Outlet';
import { partsOf } from './plugins';
import './start.css';

function DropZone(): JSX.Element {
  return (
    <div class="drop-zone">
      <Icon name="upload" size={26} />
      <h2>{t('Drop a kernel.o here')}</h2>
      <p class="muted">
        {t('Or an operator’s package, a build folder, an archive, a PyPTO output folder, or a profile.')}
      </p>
      <div class="row">
        <Button kind="primary" onClick={chooseFiles}>
          {t('Choose files')}
        </Button>
        <FileButton folder onFiles={(files) => takeFiles(files)}>
          {t('Choose a folder')}
        </FileButton>
      </div>
    </div>
  );
}

// An illustration of a pipeline, not the timeline of any kernel.
function Pipeline(): JSX.Element {
  const lanes = [
    { pipe: 'MTE2', name: t('copy in'), offset: 0, width: 56 },
    { pipe: 'VECTOR', name: t('compute'), offset: 58, width: 30 },
    { pipe: 'MTE3', name: t('copy out'), offset: 90, width: 42 },
  ];
  return (
    <svg class="start-pipeline" viewBox="0 0 440 62" aria-hidden="true">
      {lanes.map(({ pipe, name, offset, width }, row) => (
        <g key={pipe} transform={`translate(0 ${row * 22})`}>
          <text y="12">{name}</text>
          {[0, 1, 2, 3, 4].map((iteration) => (
            <rect
              key={iteration}
              x={68 + offset + iteration * 59}
              width={width}
              height="16"
              rx="3"
              fill={pipeColour(pipe)}
            />
          ))}
        </g>
      ))}
    </svg>
  );
}

export function StartPage(): JSX.Element {
  return (
    <div class="scroll">
      <div class="start">
        <div class="start-hero">
          <div class="stack">
            <h1>{t('See where an Ascend kernel spends its time.')}</h1>
            <p class="start-lead">{t('No NPU, no CANN and no server: your files never leave this page.')}</p>
            <Pipeline />
          </div>
          <DropZone />
        </div>
        <section class="stack">
          <h2>{t('Try a sample')}</h2>
          <div class="tiles">
            {samples.map((sample) => (
              <button
                key={sample.name}
                type="button"
                class="tile"
                data-sample={sample.name}
                onClick={() => openSample(sample)}
              >
                <strong>{t(sample.title)}</strong>
                <span>{t(sample.summary)}</span>
              </button>
            ))}
          </div>
        </section>
        <Outlet parts={partsOf('startSections')} props={{}} />
      </div>
    </div>
  );
}
