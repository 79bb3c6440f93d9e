// Modules that wasm-build/page/bundle.mjs supplies.
declare module 'built:glue' {
  const create: (options: {
    wasmBinary: ArrayBuffer;
    onProgress: (stage: number, done: number, total: number) => void;
  }) => Promise<import('./engine/wasm').WasmModule>;
  export default create;
}

declare module 'built:wasm' {
  const gzippedBase64: string;
  export default gzippedBase64;
}

declare module 'built:worker' {
  const script: string;
  export default script;
}

declare module 'built:plugins' {
  const plugins: import('./shell/plugins').Plugin[];
  export default plugins;
}

declare module 'built:samples' {
  const samples: import('./state/samples').Sample[];
  export default samples;
}

declare module '*.s' {
  const text: string;
  export default text;
}

declare module '*.txt' {
  const text: string;
  export default text;
}
