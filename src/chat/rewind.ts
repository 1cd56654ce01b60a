import { standingEntries } from '../log/history/standing';
import type { Log } from '../log/log';
import { withoutUrls } from '../log/redact';
import type { Attachment } from './composer/attachment';

/** Takes the chat back to just before one of the user's messages, and returns what it had besides its mentions. */
export function rewind(log: Log, to: number, newText: string): Attachment[] | undefined {
  const message = log.entries[to];
  if (message?.type !== 'user' || !standingEntries(log.entries).has(to)) return undefined;
  const { context, chips = [], files, mentioned = { words: [], blocks: 0, files: 0 } } = message;
  if (!newText.trim() && chips.length === mentioned.words.length) return undefined;
  log.append({ type: 'rewind', to });
  for (const entry of log.entries.slice(to)) {
    if (entry.type === 'undo' && entry.from < to) log.append({ type: 'note', text: entry.note });
  }
  const kept = log.changes.between(to).map(({ path }) => path);
  const ranCommands = log.entries.slice(to).some((entry) => entry.type === 'start' && entry.detail?.type === 'command');
  if (kept.length > 0 || ranCommands) {
    const facts = [kept.length > 0 && `changed ${kept.join(', ')}`, ranCommands && 'ran commands']
      .filter(Boolean)
      .join(' and ');
    log.append({
      type: 'note',
      text: withoutUrls(`[Outrider] An attempt that was removed from this chat ${facts}. That still stands.`),
    });
  }
  // The last block is the date and mode, which the new message gets afresh. One chip can carry the rest.
  const carried = { blocks: context.slice(mentioned.blocks, -1), files: files?.slice(mentioned.files) };
  return chips
    .slice(mentioned.words.length)
    .map((chip, index) => ({ ...chip, ...(index === 0 ? carried : { blocks: [] }) }));
}
