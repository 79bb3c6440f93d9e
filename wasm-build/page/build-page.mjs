// build-page.mjs OUTPUT: packs the page, its styles, the worker and the engine into one HTML file.
import { readFileSync, writeFileSync } from 'node:fs';
import { bundle, root } from './bundle.mjs';

const output = process.argv[2];
const { js, css } = await bundle('web/main.tsx');
// esbuild escapes "</script", but an HTML comment's opening would also change how the script is read.
const parts = { style: `<style>${css}</style>`, script: `<script>${js.replaceAll('<!--', '\\x3c!--')}</script>` };
const page = readFileSync(`${root}web/index.html`, 'utf8').replace(
  /<!-- (style|script) -->/g,
  (_, name) => parts[name],
);
writeFileSync(output, page);
console.log(`Wrote ${output} (${Math.round(Buffer.byteLength(page) / 1000)} kB)`);
