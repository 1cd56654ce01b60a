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
import { chipOf, type Attachment } from './attachment';
import { gist, type Draft } from './composer';

export function addMessage(
  chat: { log: Log; folder: ChatFolder; policy: Policy; services: ChatServices },
  draft: Draft,
): void {
  const { log, folder } = chat;
  // The policy may have tightened since a file was attached.
  const isBarred = ({ source, note }: Attachment) =>
    note === 'protected' || (source !== undefined && isDeniedPath(source, chat.policy));
  const attachments = draft.attachments.filter((attachment) => !isBarred(attachment));
  log.append(userEntry({ ...draft, attachments }, chat.policy, describeEnvironment(chat.services.workspace)));
  for (const { label } of draft.attachments.filter(isBarred)) {
    const text = `${label} was left out: outrider.permissions.denyPaths protects it.`;
    log.append({ type: 'notice', level: 'warning', text });
  }
  if (draft.expansion?.notice) log.append({ type: 'notice', level: 'info', text: draft.expansion.notice });
  if (!folder.meta.title) folder.updateMeta({ title: oneLine(gist(draft), 80) });
}

/** Whatever varies travels with the user's message, so that the system prompt never has to change. */
function userEntry(draft: Draft, policy: Policy, environment: string): EntryOf<'user'> {
  const now = new Date();
  const lines = [`Date: ${now.toLocaleDateString('sv-SE')}`, environment, describeMode(policy)];
  const context = withoutUrls(`<context>\n${lines.join('\n')}\n</context>`);
  const mentioned = draft.attachments.filter(({ mention }) => mention !== undefined);
  const others = draft.attachments.filter(({ mention }) => mention === undefined);
  const blocksOf = (some: Attachment[]) => some.flatMap(({ blocks }) => blocks);
  const filesOf = (some: Attachment[]) => some.flatMap(({ files = [] }) => files);
  const words = mentioned.flatMap(({ mention }) => mention ?? []);
  return {
    type: 'user',
    at: now.getTime(),
    mode: policy.permissions.mode,
    text: draft.text,
    context: [...blocksOf(mentioned), ...blocksOf(others), { type: 'text', text: context }],
    expansion: draft.expansion?.blocks,
    files: [...filesOf(mentioned), ...(draft.expansion?.files ?? []), ...filesOf(others)],
    chips: [...mentioned, ...others].map(chipOf),
    ...(words.length > 0 && {
      mentioned: { words, blocks: blocksOf(mentioned).length, files: filesOf(mentioned).length },
    }),
  };
}
