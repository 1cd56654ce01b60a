import { reasonOf } from '../../base/errors';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { Chat } from '../chat';
import type { Expansion } from '../slash/expansion';
import type { SlashCommands } from '../slash/slash-command';
import { attachPath, checkPages } from './attach';
import { checkSize, idOf, type Attachment } from './attachment';
import { findMentioned, mentionsIn, type FindMention, type Mentioned } from './draft-mentions';

const MOST_MENTIONS = 50;

/** What gives the words of a message their meaning. */
export interface Vocabulary {
  commands: SlashCommands;
  find: FindMention;
}

/**
 * Sends the composer's message, with each file as it is now. If one cannot be read, this throws, and the message is
 * back in the composer.
 */
export function submit(chat: Chat, text: string, vocabulary: Vocabulary, fromEditor?: Attachment): Promise<void> {
  const { composer } = chat;
  const { declined } = composer.mentions;
  const find = composer.mentions.remembering(vocabulary.find);
  const send = async (expansion?: Expansion) => {
    const attached = composer.attachments;
    const attachments = await orRestore(chat, text, declined, async () => {
      const mentioned = await readMentions(chat, await findMentioned(text, find, declined));
      const current = await Promise.all(attached.map((attachment) => asItIsNow(chat, attachment)));
      return checkSize(eachOnce([...mentioned, ...current, ...(fromEditor ? [fromEditor] : [])]));
    });
    composer.takeAttachments(attached);
    chat.send(text, attachments, expansion);
    if (chat.refusal.reason !== undefined) composer.mentions.decline(declined);
  };
  const sent = composer.inOrder(text, () => vocabulary.commands.submit(chat, text, send));
  composer.mentions.clear();
  chat.setDraft('');
  return sent;
}

/** Reads what an edited message mentions. What the first version named and did not attach stays out. */
export function mentionsOfEdit(chat: Chat, entry: number, text: string, find: FindMention): Promise<Attachment[]> {
  const first = chat.log.entries[entry];
  const isAttached = (word: string) => first?.type === 'user' && first.mentioned?.words.includes(word);
  const declined = mentionsIn(first?.type === 'user' ? first.text : '').filter((words) => !words.some(isAttached));
  return orRestore(chat, text, declined.flat(), async () =>
    checkSize(eachOnce(await readMentions(chat, await findMentioned(text, find, declined.flat())))),
  );
}

/** Of two for one file, the first counts. */
function eachOnce(attachments: Attachment[]): Attachment[] {
  const ids = attachments.map(idOf);
  return attachments.filter((_, index) => ids.findIndex((id) => id === ids[index]) === index);
}

async function orRestore<Value>(chat: Chat, text: string, declined: string[], read: () => Promise<Value>) {
  try {
    return await read();
  } catch (cause) {
    chat.composer.mentions.decline(declined);
    chat.composer.restore({ text, attachments: [] });
    throw new Error(`Nothing was sent. ${reasonOf(cause)} Remove its chip to send without it.`, { cause });
  }
}

function readMentions(chat: Chat, found: Mentioned[]): Promise<Attachment[]> {
  const tooMany = found[MOST_MENTIONS];
  if (tooMany) throw new Error(`A message can attach ${MOST_MENTIONS} mentions, and @${tooMany.word} is past that.`);
  return Promise.all(
    found.map(async (each) => {
      const attachment = await each.read();
      await checkPages(chat, attachment);
      return { ...attachment, mention: each.word };
    }),
  );
}

/** One that the policy has come to protect is left out later, with a notice. */
async function asItIsNow(chat: Chat, attachment: Attachment): Promise<Attachment> {
  const { reread, source } = attachment;
  if (!reread || !source || isDeniedPath(source, chat.policy)) return attachment;
  const current = await attachPath(chat.services.workspace, chat.policy, source.named);
  await checkPages(chat, current);
  return current;
}
