import type { BetaMessageParam } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Policy } from '../../policy/policy';

type Retention = 'zero' | 'no-sandbox' | 'any';

/** The fields that matter here, of a block of any type. */
interface Block {
  type: string;
  name?: string;
  caller?: { type: string } | null;
  source?: string | { type: string; content?: unknown };
  content?: unknown;
}

const ZDR_INPUT_BLOCKS = new Set(['text', 'image', 'document', 'search_result', 'tool_result', 'tool_reference']);
const ZDR_SOURCES = new Set(['base64', 'text', 'content']);

/** A long turn resends the same message objects hundreds of times. */
const passed: Record<Retention, WeakSet<BetaMessageParam>> = {
  zero: new WeakSet(),
  'no-sandbox': new WeakSet(),
  any: new WeakSet(),
};

function usesSandbox({ type, name = '', caller }: Block): boolean {
  if (type === 'container_upload' || type.includes('code_execution')) return true;
  return (type === 'server_tool_use' && name.includes('code_execution')) || (caller?.type ?? 'direct') !== 'direct';
}

function checkBlock(block: Block, echoed: boolean, retention: Retention): string | undefined {
  const source = typeof block.source === 'object' ? block.source : undefined;
  if (block.type === 'tool_addition') return 'a tool that is added past the checked declarations';
  if (source?.type === 'url') return 'a URL that Anthropic would load past the domain filter';
  if (retention !== 'any' && usesSandbox(block)) return `sandbox work (${block.type}) while the sandbox is off`;
  if (retention === 'zero') {
    if (source && !ZDR_SOURCES.has(source.type)) return `a ${source.type} reference under Zero Data Retention`;
    // An assistant block of an unknown type is the API's own output coming back.
    const known = echoed ? !block.type.startsWith('mcp_') : ZDR_INPUT_BLOCKS.has(block.type);
    if (!known) return `a block of type ${block.type} under Zero Data Retention`;
  }
  return checkContent(block.content, echoed, retention) ?? checkContent(source?.content, echoed, retention);
}

function checkContent(content: unknown, echoed: boolean, retention: Retention): string | undefined {
  for (const block of Array.isArray(content) ? (content as unknown[]) : [content]) {
    if (typeof block !== 'object' || block === null || !('type' in block)) continue;
    const violation = checkBlock(block as Block, echoed, retention);
    if (violation) return violation;
  }
  return undefined;
}

export function checkMessages(messages: BetaMessageParam[], policy: Policy): string | undefined {
  const withRetention = policy.sandbox.enabled ? 'any' : 'no-sandbox';
  const retention = policy.zeroDataRetention ? 'zero' : withRetention;
  for (const message of messages) {
    if (passed[retention].has(message)) continue;
    const violation = checkContent(message.content, message.role === 'assistant', retention);
    if (violation) return `Message ${messages.indexOf(message) + 1} holds ${violation}.`;
    passed[retention].add(message);
  }
  return undefined;
}
