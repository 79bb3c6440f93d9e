// `npm install` of a git URL: npm clones the last commit, and its "prepare" script builds it.
import { pathToFileURL } from 'node:url';
import { root } from '../../engine/tests/support/pipescope.mjs';
import { emptyProject, shell, testPackage } from './support.mjs';

const project = emptyProject();
shell(project, 'npm install --prefer-offline --no-audit --no-fund "$1"', `git+${pathToFileURL(root)}`);

testPackage(project);
