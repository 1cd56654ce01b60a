import { Icon } from '../controls/icon';
import { RemedyButton } from '../controls/remedy-button';
import type { ChatView } from '../state/chat-view';
import { settings } from '../state/panel';
import { NoticeView } from './notice';

const ABILITIES = [
  ['code', 'Reads and edits your code, and runs commands'],
  ['globe', 'Searches the web and cites its sources'],
  ['cloud', 'Runs scripts in Anthropic’s sandbox'],
  ['shield', 'Keeps to your domain and data retention policy'],
] as const;

export function Welcome() {
  if (!settings.value) return null;
  return (
    <div class="welcome">
      <Icon name="compass" />
      <h2>Outrider</h2>
      <p>Claude for your code and the web, in one turn.</p>
      {settings.value.hasKey ? (
        <ul>
          {ABILITIES.map(([icon, text]) => (
            <li>
              <Icon name={icon} />
              {text}
            </li>
          ))}
        </ul>
      ) : (
        <>
          <p>To begin, enter an API key. It is kept in VS Code’s secret storage.</p>
          <RemedyButton remedy="setApiKey" primary />
          <p class="otherwise">Or reach Claude through AWS, Google Cloud or Microsoft Foundry.</p>
          <RemedyButton remedy="chooseProvider" />
        </>
      )}
    </div>
  );
}

/** Stands in for the welcome's button once a chat fills the panel, unless its last notice offers the same. */
export function KeyReminder({ chat }: { chat: ChatView }) {
  if (settings.value?.hasKey !== false || chat.empty.value) return null;
  const last = chat.last.value;
  if (last?.kind === 'notice' && (last.remedy === 'setApiKey' || last.remedy === 'chooseProvider')) return null;
  return (
    <NoticeView
      notice={{ level: 'warning', text: 'An API key or a cloud’s sign-in is needed to go on.', remedy: 'setApiKey' }}
    />
  );
}
