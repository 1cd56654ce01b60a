import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/markdown.css';
import '../styles/code.css';
import './styles/page.css';
import './styles/answer.css';
import './styles/draft.css';
import './styles/grid.css';
import './styles/job.css';
import { render } from 'preact';
import type { BatchHostMessage } from '../../batch-protocol';
import { DraftPage } from './draft-page';
import { JobPage } from './job-page';
import { receive, send, view } from './state';

function App() {
  const current = view.value;
  if (current?.state === 'draft') return <DraftPage view={current} />;
  if (current && current.state !== 'gone') return <JobPage view={current} />;
  return (
    <main class="page blank">
      <h1 class="unseen">Batch</h1>
      <p role="status">{current?.text ?? 'Reading…'}</p>
    </main>
  );
}

const root = document.getElementById('root');
if (!root) throw new Error('The page has no #root element.');

window.addEventListener('message', (event: MessageEvent<BatchHostMessage>) => receive(event.data));
render(<App />, root);
send({ type: 'ready' });
