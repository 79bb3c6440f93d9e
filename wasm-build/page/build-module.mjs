// build-module.mjs OUTPUT: the engine's JavaScript API as one ES module, for browsers and Node.
import { writeFileSync } from 'node:fs';
import { bundle } from './bundle.mjs';

writeFileSync(process.argv[2], (await bundle('web/engine/pipescope.ts', { format: 'esm' })).js);
