import { shorten } from '../../base/text';
import { answeredId, isCall, isSandboxCall, scriptOf, type Block, type Call, type ServerResult } from '../blocks';
import type { Entry, EntryOf } from '../entry';
import { failureOf, outputOf, sandboxCode } from '../server-calls';
import { documentsIn } from './documents';
import { withoutImages } from './images';
import type { Slot } from './slot';

const DIGEST_CHARS = 4000;
const LISTED_CALLS = 10;
const TOO_LARGE =
  '[Outrider] This call ran, but the results of its step were too large for you to be sent. Ask for less at a time.';

/**
 * Turns each sandbox script, with the calls that it made and their results, into one text block, for requests that
 * must not or cannot carry them any more. Calls of Anthropic's MCP connector, which retains data too, go the same way.
 */
function digestScripts(slots: readonly Slot[], isDigested: (call: Call) => boolean = isSandboxCall): Slot[] {
  const scripts = new Map<string, { nested: Call[]; result?: ServerResult }>();
  const nestedIds = new Set<string>();
  const kept: Slot[] = [];
  let lostDocuments = false;
  for (const slot of slots) {
    const { block } = slot;
    const answered = answeredId(block) ?? '';
    const parent = isCall(block) ? scripts.get(scriptOf(block) ?? '') : undefined;
    const finished = scripts.get(answered);
    if (isCall(block) && parent) {
      parent.nested.push(block);
      nestedIds.add(block.id);
    } else if (finished) {
      finished.result = block as ServerResult;
      lostDocuments ||= documentsIn(block).length > 0;
    } else if (nestedIds.has(answered)) {
      lostDocuments ||= documentsIn(block).length > 0;
    } else {
      if (block.type === 'mcp_tool_use' || (isCall(block) && isDigested(block))) scripts.set(block.id, { nested: [] });
      kept.push(slot);
    }
  }
  const digested = kept.map((slot): Slot => {
    const script = isCall(slot.block) && scripts.get(slot.block.id);
    if (!script || !isCall(slot.block)) return slot;
    return { ...slot, block: { type: 'text', text: digest(slot.block, script.nested, script.result) } };
  });
  return dropLooseCitations(digested, lostDocuments);
}

const gone = (what: string) => ({ type: 'text', text: `[Outrider] ${what} here is no longer available.` }) as const;
const isPicture = (block: { type: string }) => block.type === 'image' || block.type === 'document';

export function hasMedia(block: Block): boolean {
  return (
    isPicture(block) || (block.type === 'tool_result' && Array.isArray(block.content) && block.content.some(isPicture))
  );
}

function withoutMedia(block: Block): Block {
  if (block.type !== 'tool_result' || !Array.isArray(block.content))
    return isPicture(block) ? gone('An image or PDF') : block;
  return { ...block, content: block.content.map((part) => (isPicture(part) ? gone('An image or PDF') : part)) };
}

const mapBlocks = (slots: readonly Slot[], change: (block: Block) => Block) =>
  slots.map((slot) => ({ ...slot, block: change(slot.block) }));

/** Thinking goes with every one of these, since it is signed over what came before it. */
export const DIGESTS: Record<EntryOf<'digest'>['of'], (slots: Slot[], ids?: string[]) => Slot[]> = {
  images: (slots, ids = []) => withoutImages(slots, ids),
  results: (slots, ids = []) =>
    mapBlocks(slots, (block) =>
      block.type === 'tool_result' && ids.includes(block.tool_use_id)
        ? { ...block, content: TOO_LARGE, is_error: true }
        : block,
    ),
  thinking: (slots) => slots,
  scripts: (slots) => digestScripts(slots),
  files: (slots) =>
    mapBlocks(slots, (block) => (block.type === 'container_upload' ? gone('A file that was uploaded') : block)),
  media: (slots) => dropLooseCitations(mapBlocks(slots, withoutMedia), true),
};

/** Another host may lack the tools, and has neither the uploads nor the keys to what this one sealed. */
export function forAnotherHost(slots: Slot[]): Slot[] {
  return DIGESTS.files(digestScripts(slots, ({ type }) => type === 'server_tool_use'));
}

/** `entries` are by index. Of a message, the date, mode and folders stay, and what the user typed, if anything. */
export function withhold(slots: readonly Slot[], entries: ReadonlyMap<number, Entry | undefined>): Slot[] {
  const note = gone('A protected file');
  const changed = slots.map((slot): Slot => {
    const { block, position } = slot;
    if (!entries.has(position.entry)) return slot;
    if (block.type === 'tool_result') return { ...slot, block: { ...block, content: note.text } };
    const entry = entries.get(position.entry);
    const stays = entry?.type === 'user' && position.block >= (entry.expansion?.length ?? 0) + entry.context.length - 1;
    return stays ? slot : { ...slot, block: note };
  });
  return dropLooseCitations(changed, true);
}

function pagesOf(result: ServerResult): string | undefined {
  if (result.type !== 'web_search_tool_result' || !Array.isArray(result.content)) return undefined;
  return result.content.map(({ title, url }) => `${title}: ${url}`).join('\n');
}

function digest(script: Call, nested: Call[], result: ServerResult | undefined): string {
  const [failure, output] = result ? [failureOf(result), pagesOf(result) ?? outputOf(result)] : [];
  const calls = nested.slice(0, LISTED_CALLS).map((call) => `${call.name} ${shorten(JSON.stringify(call.input), 200)}`);
  if (nested.length > calls.length) calls.push(`and ${nested.length - calls.length} more`);
  return [
    `[Record of an earlier call of ${script.name}]`,
    isSandboxCall(script) && `Code:\n${shorten(sandboxCode(script).code, DIGEST_CHARS)}`,
    script.name.startsWith('web_') && `Input: ${shorten(JSON.stringify(script.input), 500)}`,
    calls.length > 0 && `It called:\n${calls.join('\n')}`,
    failure && `It failed: ${failure}`,
    output && `Output:\n${shorten(output, DIGEST_CHARS)}`,
    '[End of record]\n',
  ]
    .filter(Boolean)
    .join('\n');
}

/** A citation is valid only beside its search result, or while the documents keep their indexes. */
function dropLooseCitations(slots: Slot[], documentsMoved: boolean): Slot[] {
  const found = new Set<string>();
  return slots.map((slot) => {
    const { block } = slot;
    if (block.type === 'web_search_tool_result' && Array.isArray(block.content)) {
      for (const { url } of block.content) found.add(url);
    }
    if (block.type !== 'text' || !block.citations?.length) return slot;
    const holds = block.citations.every((citation) =>
      citation.type === 'web_search_result_location' ? found.has(citation.url) : !documentsMoved,
    );
    const plain: Block = { type: 'text', text: block.text };
    return holds ? slot : { ...slot, block: plain };
  });
}

/**
 * The messages that stand for a compacted history. The summary is the model's own turn, since every URL in a user's
 * turn becomes fetchable, and a summary can repeat one that was planted.
 */
export function compactedSlots(entry: EntryOf<'compaction'>, index: number): Slot[] {
  const context = entry.context ? `\n\n${entry.context}` : '';
  const texts = [
    ['user', `[Outrider] This chat was compacted. The user's messages so far:\n\n${entry.requests}${context}`],
    ['assistant', entry.summary],
  ] as const;
  return texts.map(([role, text], block) => ({
    role,
    block: { type: 'text', text },
    position: { entry: index, block },
  }));
}
