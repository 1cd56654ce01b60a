import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/code.css';
import './page.css';
import { render } from 'preact';
import type { DataSentHostMessage } from '../../data-sent-protocol';
import { Revealed } from '../controls/revealed';
import { Destinations } from './destinations';
import { Files } from './files';
import { Requests } from './requests';
import { send, view } from './state';

const STATES = {
  running: 'A turn is running, and this page follows it.',
  idle: 'Up to date.',
  closed: 'The chat was closed, so this page no longer follows it.',
};

function Page() {
  if (!view.value) return <main>Reading the ledger…</main>;
  const { title, state, destinations, unconfinedCommands, files, requests } = view.value;
  return (
    <main>
      <header>
        <div>
          <h1>Data sent by this chat</h1>
          <p>
            <Revealed text={title} />
          </p>
          <p class="quiet" role="status">
            {STATES[state]}
          </p>
        </div>
        <button type="button" class="button" onClick={() => send({ type: 'export' })}>
          Export as JSON…
        </button>
        <button type="button" class="button" onClick={() => send({ type: 'exportLedger' })}>
          Export the ledger of all chats…
        </button>
      </header>
      <Destinations destinations={destinations} unconfinedCommands={unconfinedCommands} />
      <Files files={files} />
      <Requests {...requests} />
    </main>
  );
}

const root = document.getElementById('root');
if (!root) throw new Error('The page has no #root element.');

window.addEventListener('message', (event: MessageEvent<DataSentHostMessage>) => (view.value = event.data.view));
render(<Page />, root);
send({ type: 'ready' });
