import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/display.css';
import { render } from 'preact';
import { App } from './shell/App';
import { plugins } from './shell/plugins';
import { followLocation } from './state/view';
// Last, so that the views' styles come after the shell's.
import builtPlugins from 'built:plugins';

plugins.push(...builtPlugins);
followLocation();
for (const plugin of plugins) plugin.start?.();
render(<App />, document.getElementById('app') as HTMLElement);
