// esbuild, with the modules that only the build can supply. web/built.d.ts gives their types.
import { build } from 'esbuild';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { listSamples } from './samples.mjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));

function pluginList() {
  const paths = readdirSync(`${root}web/views`)
    .sort()
    .map((folder) => `./web/views/${folder}/plugin.tsx`)
    .filter((path) => existsSync(root + path));
  const imports = paths.map((path, index) => `import plugin${index} from ${JSON.stringify(path)};`);
  return `${imports.join('\n')}\nexport default [${paths.map((_, index) => `plugin${index}`)}];`;
}

const BUILT_MODULES = {
  glue: () => ({ contents: readFileSync(`${root}build/wasm/engine.js`) }),
  wasm: () => ({ contents: gzipSync(readFileSync(`${root}build/wasm/engine.wasm`), { level: 9 }), loader: 'base64' }),
  worker: async () => ({ contents: (await bundle('web/engine/worker.ts')).js, loader: 'text' }),
  plugins: () => ({ contents: pluginList() }),
  samples: () => ({ contents: JSON.stringify(listSamples(`${root}samples`)), loader: 'json' }),
};

const builtModules = {
  name: 'built-modules',
  setup(hooks) {
    hooks.onResolve({ filter: /^built:/ }, ({ path }) => ({ path: path.slice('built:'.length), namespace: 'built' }));
    hooks.onLoad({ filter: /./, namespace: 'built' }, async ({ path }) => ({
      resolveDir: root,
      ...(await BUILT_MODULES[path]()),
    }));
  },
};

// The entry's script and its styles, as text.
export async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    charset: 'utf8',
    outdir: 'build',
    write: false,
    loader: { '.s': 'text', '.txt': 'text' },
    // Emscripten's glue works out an address for engine.wasm, which it never uses, since it is handed the bytes.
    define: { 'import.meta.url': '"file:///"' },
    plugins: [builtModules],
    ...options,
  });
  const textOf = (suffix) => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? '';
  return { js: textOf('.js'), css: textOf('.css') };
}
