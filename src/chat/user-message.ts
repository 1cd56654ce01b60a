import type { EntryOf } from '../conversation/entry';
import { withoutUrls } from '../conversation/text';
import { unavailable } from '../policy/features';
import type { Policy } from '../policy/policy';

/** Whatever varies travels with the user's message, so that the system prompt never has to change. */
export function userEntry(text: string, policy: Policy, environment: string): EntryOf<'user'> {
  const now = new Date();
  const lines = [
    `Date: ${now.toLocaleDateString('sv-SE')}`,
    environment,
    policy.permissions.mode === 'plan'
      ? 'Mode: plan. Read and research only, and end with a plan for the user.'
      : (unavailable('edits', policy) ?? 'Mode: you may edit and run commands.'),
  ];
  const context = withoutUrls(`<context>\n${lines.filter(Boolean).join('\n')}\n</context>`);
  return { type: 'user', at: now.getTime(), text, context: [{ type: 'text', text: context }] };
}
