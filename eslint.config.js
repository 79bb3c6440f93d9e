import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build/', 'test-results/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-alert': 'error', 'no-eval': 'error' } },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['web/views/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '^(\\.\\./){2,}(?!\\.\\./|kit$)', message: 'Export it from web/kit.ts, and import that.' },
          ],
        },
      ],
    },
  },
  // Functions given to page.evaluate run in the browser.
  { files: ['e2e/**'], languageOptions: { globals: globals.browser } },
);
