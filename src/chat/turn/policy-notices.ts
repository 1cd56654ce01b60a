import type { Log } from '../../log/log';
import { priceOf } from '../../models/prices';
import { identify, unaliased } from '../../models/profile';
import { retention } from '../../models/retention';
import { unavailable } from '../../policy/features';
import { missedOn } from '../../policy/hosts/hosts';
import type { Notice, Policy } from '../../policy/policy';
import { settingNames, settings } from '../../policy/settings/descriptors';

const SHOWN = 4;

/** Tells the user, once in each chat, of every setting that does not do what it seems to say. */
export function addPolicyNotices(log: Log, policy: Policy): void {
  const texts: string[] = [];
  if (!policy.trusted) {
    texts.push(
      'In Restricted Mode, chat, reading and the web work. Commands, edits, MCP servers and instruction files are off.',
    );
  }
  if (policy.zeroDataRetention && retention(policy.model, policy) === 'unknown') {
    texts.push(
      `Outrider does not know whether ${policy.model} qualifies for Zero Data Retention. Check your contract.`,
    );
  }
  const { overruled, reason } = policy.modelChoice;
  if (overruled) texts.push(`${overruled} ${reason}`);
  // A notice that holds the request is part of the turn's ending.
  const notices = policy.notices.filter(({ text }) => !policy.blocked?.unseen?.includes(text));
  const isAboutSpending = ({ setting }: Notice) => setting.startsWith('limits.');
  // Only the first few are shown, and a grant that does not apply puts nothing at risk.
  const rank = ({ setting }: Notice) =>
    Number(settingNames.some((name) => name === setting && settings[name].role === 'grants'));
  const others = notices.filter((notice) => !isAboutSpending(notice)).sort((a, b) => rank(a) - rank(b));
  texts.push(...others.map(({ text }) => text));
  const noSandbox = policy.zeroDataRetention ? unavailable('sandbox', policy) : undefined;
  const told = log.entries.flatMap((entry) => (entry.type === 'notice' ? entry.text : [])).join('\n');
  const { mode, askedBy } = policy.permissions;
  const asked =
    askedBy &&
    `This chat is in the mode ${mode}, as outrider.permissions.mode (${askedBy}) asks. You can choose another below.`;
  for (const text of policy.blocked ? [] : [missedOn(policy.cloud), asked, policy.web.linksReason]) {
    if (text && !told.includes(text)) log.append({ type: 'notice', level: 'info', text, remedy: 'showPolicy' });
  }
  if (noSandbox && !told.includes(noSandbox)) {
    log.append({ type: 'notice', level: 'info', text: `${noSandbox} Tools are called directly, without scripts.` });
  }
  const unknown = `Outrider does not know which model ${policy.model} is, so it may run without thinking, the sandbox and its full context.`;
  if (!identify(unaliased(policy.model, policy.modelAliases)) && !told.includes(unknown)) {
    const text = `${unknown} Say which in outrider.modelAliases, such as {"${policy.model}": "claude-opus-5-5"}.`;
    log.append({ type: 'notice', level: 'warning', text, remedy: 'setAliases' });
  }
  const unpriced = `The price of ${policy.model} is not known, so its cost is unknown. The spending limit counts it at the highest list price.`;
  if (!priceOf(policy, policy.model) && !told.includes(unpriced)) {
    log.append({ type: 'notice', level: 'info', text: unpriced, remedy: 'setPrices' });
  }
  const shown = [...notices.filter(isAboutSpending).map(({ text }) => text), ...texts.slice(0, SHOWN)];
  if (texts.length > SHOWN) shown.push(`Show Policy lists ${texts.length - SHOWN} more.`);
  const text = shown.filter((each) => !told.includes(each)).join('\n\n');
  if (text) log.append({ type: 'notice', level: 'warning', text, remedy: 'showPolicy' });
}

/** Whether this chat has shown what holds its requests, with no answer since. To send again is then the user's decision. */
export function hasShownHold({ entries }: Log, { blocked }: Policy): boolean {
  if (!blocked?.unseen) return false;
  const since = entries.slice(entries.findLastIndex(({ type }) => type === 'response') + 1);
  return since.some((entry) => entry.type === 'notice' && entry.text === blocked.reason);
}
