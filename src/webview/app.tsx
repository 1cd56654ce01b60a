import { Activity } from './composer/activity';
import { Composer } from './composer/composer';
import { dropTarget } from './composer/dropped-files';
import { Footer } from './composer/footer';
import { Queue } from './composer/queue';
import { announcement, chat } from './state/panel';
import { Transcript } from './transcript/transcript';
import { KeyReminder } from './transcript/welcome';

export function App() {
  const current = chat.value;
  return (
    <main class="panel" {...dropTarget}>
      <h1 class="unseen">Outrider chat</h1>
      {current ? <Transcript key={current.feedId} chat={current} /> : <div class="transcript" />}
      <div class="dock">
        {current && <KeyReminder chat={current} />}
        <Activity />
        <Queue />
        <Composer />
        <Footer />
      </div>
      <div class="unseen" role="status">
        {announcement}
      </div>
    </main>
  );
}
