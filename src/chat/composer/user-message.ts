import type { EntryOf } from '../../log/entry';
import { withoutUrls } from '../../log/redact';
import { unavailable } from '../../policy/features';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Policy } from '../../policy/policy';
import type { Draft } from './composer';

/** Whatever varies travels with the user's message, so that the system prompt never has to change. */
export function userEntry(draft: Draft, policy: Policy, environment: string): EntryOf<'user'> {
  const now = new Date();
  const lines = [
    `Date: ${now.toLocaleDateString('sv-SE')}`,
    environment,
    policy.permissions.mode === 'plan'
      ? 'Mode: plan. Read and research only, and end with a plan for the user.'
      : (unavailable('edits', policy) ?? 'Mode: you may edit and run commands.'),
  ];
  const context = withoutUrls(`<context>\n${lines.join('\n')}\n</context>`);
  // The policy may have tightened since a file was attached.
  const attachments = draft.attachments.filter(({ source }) => !source || !isDeniedPath(source, policy));
  return {
    type: 'user',
    at: now.getTime(),
    text: draft.text,
    context: [...attachments.flatMap(({ blocks }) => blocks), { type: 'text', text: context }],
    files: attachments.flatMap(({ files = [] }) => files),
    chips: attachments.map(({ kind, label }) => ({ kind, label })),
  };
}
