import { oneLine } from '../../base/text';
import type { EntryOf } from '../../log/entry';
import type { Log } from '../../log/log';
import { withoutUrls } from '../../log/redact';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Policy } from '../../policy/policy';
import type { ChatFolder } from '../../store/chat-folder';
import { describeEnvironment } from '../../workspace/environment';
import type { ChatServices } from '../services';
import { describeMode } from '../turn/updates';
import type { Draft } from './composer';

export function addMessage(
  chat: { log: Log; folder: ChatFolder; policy: Policy; services: ChatServices },
  draft: Draft,
): void {
  const { log, folder } = chat;
  const entry = userEntry(draft, chat.policy, describeEnvironment(chat.services.workspace));
  log.append(entry);
  if (entry.chips?.length !== draft.attachments.length) {
    const text = 'An attachment was left out: outrider.permissions.denyPaths now protects it.';
    log.append({ type: 'notice', level: 'warning', text });
  }
  if (draft.expansion?.notice) log.append({ type: 'notice', level: 'info', text: draft.expansion.notice });
  if (!folder.meta.title) folder.updateMeta({ title: oneLine(draft.text, 80) });
}

/** Whatever varies travels with the user's message, so that the system prompt never has to change. */
function userEntry(draft: Draft, policy: Policy, environment: string): EntryOf<'user'> {
  const now = new Date();
  const lines = [`Date: ${now.toLocaleDateString('sv-SE')}`, environment, describeMode(policy)];
  const context = withoutUrls(`<context>\n${lines.join('\n')}\n</context>`);
  // The policy may have tightened since a file was attached.
  const attachments = draft.attachments.filter(({ source }) => !source || !isDeniedPath(source, policy));
  return {
    type: 'user',
    at: now.getTime(),
    mode: policy.permissions.mode,
    text: draft.text,
    context: [...attachments.flatMap(({ blocks }) => blocks), { type: 'text', text: context }],
    expansion: draft.expansion?.blocks,
    files: [...(draft.expansion?.files ?? []), ...attachments.flatMap(({ files = [] }) => files)],
    chips: attachments.map(({ kind, label }) => ({ kind, label })),
  };
}
