import type { Log } from '../conversation/log';
import { retention } from '../policy/model';
import type { Policy } from '../policy/policy';

/** Tells the user, once in each chat, of every setting that does not do what it seems to say. */
export function addPolicyNotices(log: Log, policy: Policy): void {
  const texts = policy.notices.map(({ text }) => text);
  if (!policy.trusted) {
    texts.push(
      'In Restricted Mode, chat, reading and the web work. Commands, edits, MCP servers and instruction files are off.',
    );
  }
  if (policy.zeroDataRetention && retention(policy.model) === 'unknown') {
    texts.push(
      `Outrider does not know whether ${policy.model} qualifies for Zero Data Retention. Check your contract.`,
    );
  }
  const told = new Set(log.entries.map((entry) => entry.type === 'notice' && entry.text));
  for (const text of texts) {
    if (!told.has(text)) log.append({ type: 'notice', level: 'warning', text, remedy: 'showPolicy' });
  }
}
