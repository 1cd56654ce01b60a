import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/transcript.css';
import './styles/changes.css';
import './styles/markdown.css';
import './styles/code.css';
import './styles/cards.css';
import './styles/form.css';
import './styles/composer.css';
import './styles/attachments.css';
import './styles/steering.css';
import './styles/usage.css';
import './styles/tabs.css';
import './styles/subagent.css';
import { render } from 'preact';
import type { HostMessage } from '../protocol';
import { App } from './app';
import { denyOnEscape } from './controls/escape';
import { post } from './host';
import { receive } from './state/panel';

const root = document.getElementById('root');
if (!root) throw new Error('The page has no #root element.');

window.addEventListener('message', (event: MessageEvent<HostMessage>) => receive(event.data));
window.addEventListener('focus', () => post({ type: 'focused' }));
window.addEventListener('keydown', denyOnEscape);
render(<App />, root);
post({ type: 'ready' });
