// What is set in Launch over the tiling function's answer, and so no longer follows the shapes.
import type { JSX } from 'preact';
import { Button, setup, t, useRequest } from '../../kit';
import { edit, editsOf, tell } from '../launch/editing';
import type { LaunchAnswer } from '../launch/types';

const NO_OVERRIDES = {
  values: undefined,
  blocks: undefined,
  blocks_assumed: undefined,
  tiling: undefined,
  tiling_name: undefined,
  matmul: undefined,
};

export function Overrides(): JSX.Element | null {
  const { values = {}, blocks, tiling, matmul } = editsOf(setup.value);
  const places = Object.keys(values).filter((place) => values[place] !== undefined);
  const fields = useRequest<LaunchAnswer>(places.length > 0 ? { query: 'launch' } : undefined).data?.fields;
  const names = [
    tiling !== undefined && t('all tiling data'),
    matmul !== undefined && t('Matrix product'),
    blocks !== undefined && t('Blocks'),
    ...places.map((place) => fields?.find((field) => field.place === place)?.name ?? place),
  ].filter(Boolean);
  if (names.length === 0) return null;
  return (
    <p class="operator-note tone-warning" role="status">
      {t('Overridden in Launch: {names}. An override stays when shapes change.', { names: names.join(', ') })}{' '}
      <Button kind="link" onClick={() => tell(edit(NO_OVERRIDES))}>
        {t('Follow the shapes again')}
      </Button>
    </p>
  );
}
