import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/display.css';
import { render } from 'preact';
import { App } from './shell/App';
import { partsOf, plugins } from './shell/plugins';
import { keepHistory } from './state/history';
import { followLocation, pageRoutes } from './state/view';
// Last, so that the views' styles come after the shell's.
import builtPlugins from 'built:plugins';

plugins.push(...builtPlugins);
for (const { route } of partsOf('pages')) pageRoutes.add(route);
followLocation();
keepHistory();
for (const plugin of plugins) plugin.start?.();
render(<App />, document.getElementById('app') as HTMLElement);
