import { statSync } from 'node:fs';
import { record } from '../support/bench.mjs';

const megabytes = statSync(new URL('../../build/index.html', import.meta.url)).size / 1e6;
record({ name: 'Size of build/index.html', figure: `${megabytes.toFixed(2)} MB`, value: megabytes, atMost: 2.5 });
