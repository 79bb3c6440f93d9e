// `node --import` this file, and tests can import TypeScript.
import { register } from 'node:module';

register('./typescript-loader.mjs', import.meta.url);
