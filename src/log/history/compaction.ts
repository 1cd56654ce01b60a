import {
  answeredId,
  isCall,
  scriptOf,
  textOf,
  type Block,
  type Message,
  type RequestBlock,
  type ResponseBlock,
} from '../blocks';
import type { EntryOf } from '../entry';
import type { Log } from '../log';
import { documentsIn } from './documents';
import type { History } from './history';
import type { Slot } from './slot';
import { standingEntries } from './standing';

const REQUESTS_CHARS = 20_000;
const LISTED = 100;

export const SUMMARY_REQUEST = `[Outrider] This chat is about to be replaced by your summary of it. Write only that summary, and call no tool. Keep: the user's goals and constraints; what is done, and what remains; the files changed; findings, each with its source URL; errors met, and decisions made. Be exact with names and values.`;

/** The end of the history that the model has not answered: the user's messages, and the last calls with their results. */
export function unanswered({ slots }: History): Slot[] {
  const afterAnswer = slots.findLastIndex(({ role }) => role === 'assistant') + 1;
  const results = new Set(slots.slice(afterAnswer).map(({ block }) => answeredId(block)));
  const firstCall = slots.findIndex(({ block }) => isCall(block) && results.has(block.id));
  if (firstCall === -1) return slots.slice(afterAnswer);
  // Thinking, citations, a script's calls and server results are valid only after what came before them.
  const standsAlone = ({ block }: Slot) =>
    block.type === 'tool_use' ? !scriptOf(block) : block.type === 'text' && !block.citations?.length;
  if (slots.slice(firstCall, afterAnswer).every(standsAlone)) return slots.slice(firstCall);
  return slots.slice(slots.findLastIndex(({ block }) => block.type === 'tool_result') + 1);
}

/** For the request for a summary. What is kept beside the summary need not be paid for twice, and may not even fit. */
export function withoutBulk(messages: readonly Message[], kept: readonly Slot[]): Message[] {
  const bulky = kept.filter(({ role, block }) => role === 'user' && JSON.stringify(block).length > REQUESTS_CHARS);
  const blocks = new Set(bulky.map(({ block }) => block));
  const text = '[Outrider] This part is long, and will follow your summary whole.';
  const brief = (block: RequestBlock): RequestBlock => {
    if (!blocks.has(block)) return block;
    return block.type === 'tool_result' ? { ...block, content: text } : { type: 'text', text };
  };
  return messages.map((message) =>
    message.role === 'user' && Array.isArray(message.content) && message.content.some((block) => blocks.has(block))
      ? { ...message, content: message.content.map(brief) }
      : message,
  );
}

/** What the user asked, which files changed and which pages were used are taken from the log, not left to the model. */
export function compactionEntry(log: Log, summary: string, kept: readonly Slot[]): EntryOf<'compaction'> {
  const standing = [...standingEntries(log.entries)];
  const firstKept = kept[0]?.position.entry ?? Infinity;
  const messages = standing.flatMap(([index, entry]) => (entry.type === 'user' && index < firstKept ? entry : []));
  const asked = messages.map(({ text }) => text);
  const context = messages.at(-1)?.context.at(-1);
  const urls = standing.flatMap(([, entry]) => (entry.type === 'response' ? entry.content.flatMap(urlsUsed) : []));
  const list = (title: string, lines: string[]) =>
    lines.length > 0
      ? `\n\n${title}:\n${[...new Set(lines)]
          .slice(-LISTED)
          .map((line) => `- ${line}`)
          .join('\n')}`
      : '';
  const changed = log.changes.between(0).map(({ path }) => path);
  const todos = log.history.todos.map(({ text, status }) => `${status}: ${text}`);
  return {
    type: 'compaction',
    requests: ends(asked.map((text) => ends(text, REQUESTS_CHARS / 4)).join('\n\n'), REQUESTS_CHARS),
    summary: summary + list('Files changed', changed) + list('Sources', urls) + list('To-do list', todos),
    kept: kept.length,
    context: context?.type === 'text' ? context.text : undefined,
  };
}

function urlsUsed(block: ResponseBlock): string[] {
  if (block.type !== 'text') return documentsIn(block).flatMap(({ url }) => url ?? []);
  return (block.citations ?? []).flatMap((citation) => {
    if ('url' in citation) return citation.url;
    return 'source' in citation && /^https?:\/\//.test(citation.source) ? citation.source : [];
  });
}

/** The history as plain text of a given length, for when it is too long to be sent as it is. */
export function flatten(slots: readonly Slot[], length: number): string {
  const lines = slots.flatMap(({ role, block }) => {
    const text = plainText(block);
    return text ? `${role}: ${ends(text, Math.max(2000, (4 * length) / slots.length))}` : [];
  });
  return ends(lines.join('\n\n'), length);
}

function plainText(block: Block): string {
  if (block.type === 'text') return block.text;
  if (isCall(block)) return scriptOf(block) ? '' : `${block.name} ${JSON.stringify(block.input)}`;
  if (block.type === 'tool_result') return textOf(block.content ?? '');
  return documentsIn(block)
    .map(({ url = '', text = '' }) => `${url} ${text}`)
    .join('\n');
}

function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length / 4)}\n[…]\n${text.slice((-3 * length) / 4)}`.toWellFormed();
}
