import { digest } from './digest';
import type { FakeModel } from './models';
import type { FakeApiOptions } from './options';
import { reject } from './rejection';
import {
  blocksOf,
  history,
  isObject,
  isThinking,
  referencedTools,
  type Block,
  type MessagesBody,
  type Tool,
} from './wire';

// A signature reads MARK.prefix.previous.checksum, so checking one needs no memory of having issued it.
// `prefix` hashes everything before the block except thinking. `previous` names the thinking block
// before it, which is how a gap in the middle shows while a cut at either end does not.
const MARK = 'fake-signature';
const NONE = 'none';
const TOOL_POLICY = ['allowed_domains', 'blocked_domains', 'allowed_callers'];

/** Drops what is not compared. Null means absent. Inputs and schemas are data, and stay as they are. */
function comparable(item: unknown, ignored: string[] = []): unknown {
  if (Array.isArray(item)) return item.map((inner) => comparable(inner));
  if (!isObject(item)) return item;
  return Object.fromEntries(
    Object.entries(item)
      .filter(([key, value]) => value !== null && key !== 'cache_control' && !ignored.includes(key))
      .map(([key, value]) => [key, key === 'content' ? comparable(value) : value]),
  );
}

function signature(prefix: string, previous: string, thinking: string | undefined): string {
  return [MARK, prefix, previous, digest(prefix, previous, thinking)].join('.');
}

/** A running hash of a conversation. It goes block by block, so message boundaries within a turn do not count. */
export class Prefix {
  private hash: string;
  private lastThinking = NONE;
  private readonly deferred = new Map<string | undefined, unknown>();

  constructor(body: MessagesBody, options: FakeApiOptions) {
    const ignored = (options.unverified?.signaturesBindToolPolicy ?? true) ? [] : TOOL_POLICY;
    const tools = body.tools ?? [];
    const definition = (tool: Tool) => comparable(tool, ignored);
    for (const tool of tools) if (tool.defer_loading) this.deferred.set(tool.name, definition(tool));
    this.hash = digest(comparable(blocksOf(body.system)), tools.filter((tool) => !tool.defer_loading).map(definition));
  }

  add(role: string, block: Block): void {
    if (isThinking(block)) {
      const [mark, prefix] = block.signature?.split('.') ?? [];
      if (mark === MARK && prefix !== NONE) this.lastThinking = digest(block.signature);
    } else if (block.type !== 'text' || block.text?.trim()) {
      // Blank text is skipped because a client has to drop it.
      const loaded = referencedTools(block).map((name) => this.deferred.get(name));
      this.hash = digest(this.hash, role, comparable(block), loaded);
    }
  }

  sign(thinking: string | undefined): string {
    return signature(this.hash, this.lastThinking, thinking);
  }

  matches(prefix: string, previous: string): boolean {
    return prefix === this.hash && (this.lastThinking === NONE || previous === this.lastThinking);
  }
}

/** Protects the block's own text only. */
export const signUnbound = (thinking: string | undefined): string => signature(NONE, NONE, thinking);

/** Verifies the signatures that the fake issued. On a model that binds, returns the prefix for signing the reply. */
export function checkSignatures(body: MessagesBody, model: FakeModel, options: FakeApiOptions): Prefix | undefined {
  const running = model.bindsThinking ? new Prefix(body, options) : undefined;
  const dropsMismatches = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
  const latest = body.messages.findLastIndex((message) => message.role === 'assistant');
  const latestTurn =
    body.messages.findLastIndex((message, index) => index < latest && message.role !== 'assistant') + 1;

  for (const { block, role, index, path } of history(body)) {
    if (block.type === 'thinking' && block.signature?.includes(MARK)) {
      const [, prefix = '', previous = ''] = block.signature.split('.');
      if (block.signature !== signature(prefix, previous, block.thinking)) {
        reject(
          index >= latestTurn
            ? `${path}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified. These blocks must remain as they were in the original response.`
            : `${path}: Invalid \`signature\` in \`thinking\` block`,
        );
      }
      if (running && prefix !== NONE && !running.matches(prefix, previous)) {
        if (dropsMismatches) continue;
        reject(
          `${path}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation. The system prompt, the tools or earlier content changed.`,
        );
      }
    }
    running?.add(role, block);
  }
  return running;
}
