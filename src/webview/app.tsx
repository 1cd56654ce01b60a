import { Activity } from './composer/activity';
import { Composer } from './composer/composer';
import { dropTarget } from './composer/dropped-files';
import { Elsewhere } from './composer/elsewhere';
import { Footer } from './composer/footer';
import { Queue } from './composer/queue';
import { Todos } from './composer/todos';
import { Warnings } from './composer/warnings';
import { announcement, chat, elsewhere } from './state/panel';
import { Tabs } from './tabs';
import { Transcript } from './transcript/transcript';
import { KeyReminder } from './transcript/welcome';

export function App() {
  const current = chat.value;
  return (
    <main class="panel" {...dropTarget}>
      <h1 class="unseen">Outrider chat</h1>
      <Tabs />
      {current ? <Transcript key={current.feedId} chat={current} /> : <div class="transcript" />}
      <div class="dock">
        {current && <KeyReminder chat={current} />}
        <Warnings />
        <Activity />
        <Todos />
        <Queue />
        {elsewhere.value === undefined ? <Composer /> : <Elsewhere folder={elsewhere.value} />}
        <Footer />
      </div>
      <div class="unseen" role="status">
        {announcement}
      </div>
    </main>
  );
}
