import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/display.css';
import { render } from 'preact';
import { App } from './shell/App';
import { partsOf, plugins } from './shell/plugins';
import { keepLocation } from './state/location';
import { keepSummaries } from './state/summaries';
import { pageSharing } from './state/view';
// Last, so that the views' styles come after the shell's.
import builtPlugins from 'built:plugins';

plugins.push(...builtPlugins);
for (const { route, sharing = {} } of partsOf('pages')) pageSharing.set(route, sharing);
keepLocation();
keepSummaries();
for (const plugin of plugins) plugin.start?.();
render(<App />, document.getElementById('app') as HTMLElement);
