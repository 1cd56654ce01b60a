import {
  answeredId,
  isCall,
  isThinking,
  scriptOf,
  type Block,
  type Message,
  type Params,
  type ToolDeclaration,
  type Usage,
} from '../log/blocks';
import { promptTokens } from '../log/cost';
import type { CacheUse, MissCause, Setup } from '../log/entry';
import { hasMedia } from '../log/history/digest';
import type { Log } from '../log/log';
import { HOUR_CACHE, lacksOf } from './prompt/lacks';
import type { Run } from './run';

type Lifetime = CacheUse['lifetime'];
type Sent = Pick<CacheUse, 'at' | 'lifetime' | 'effort'>;

const LIFETIME_MS: Record<Lifetime, number> = { '5m': 5 * 60_000, '1h': 60 * 60_000 };
/** A breakpoint finds only what was cached fewer than this many blocks before it. */
const LOOK_BACK = 20;
/** A request that reads less than this share of what it could have read has missed. */
const HIT_SHARE = 0.8;
const RESHAPING = new Set(['compaction', 'digest', 'rewind', 'rollback']);

function lastUse({ entries }: Log): (CacheUse & { index: number }) | undefined {
  const index = entries.findLastIndex((entry) => entry.type === 'response' && entry.cache !== undefined);
  const entry = entries[index];
  return entry?.type === 'response' && entry.cache ? { ...entry.cache, index } : undefined;
}

/**
 * An hour costs 0.75 more for each new token, and a miss 1.15 for every token of the chat. So as soon as one pause
 * would have been bridged, the hour is the better bet, however long the chat goes on.
 */
function chooseLifetime(run: Run): Lifetime {
  const policy = run.policy();
  if (lacksOf(run.log.history, policy, run.model).has(HOUR_CACHE)) return '5m';
  if (policy.cache.lifetime !== 'auto') return policy.cache.lifetime;
  const last = lastUse(run.log);
  if (!last) return '5m';
  const pause = Date.now() - last.at;
  return pause > LIFETIME_MS['5m'] && pause <= LIFETIME_MS['1h'] ? '1h' : last.lifetime;
}

function breakpoint(run: Run) {
  return { type: 'ephemeral', ...(chooseLifetime(run) === '1h' && { ttl: '1h' as const }) } as const;
}

/** Subagents have the same tools and system prompt, and can read them from the cache if a breakpoint follows. */
export function cachedSystem(run: Run, text: string): Params['system'] {
  return run.isSubagent ? [{ type: 'text', text, cache_control: breakpoint(run) }] : text;
}

/** The messages, with the breakpoints that let this request read all that the one before it wrote. */
export function cachedMessages(run: Run): Pick<Params, 'messages' | 'cache_control'> {
  const cache_control = breakpoint(run);
  const messages = run.log.history.messages();
  const before = messages.findLastIndex(({ role }) => role === 'assistant') - 1;
  const [message, blocks] = [messages[before], blocksIn(messages[before])];
  const end = blocks.at(-1);
  // A cited answer alone can have more blocks than a breakpoint looks back.
  if (message && end && positions(messages.slice(before + 1)) >= LOOK_BACK && canMark(end, messages[before - 1]))
    messages[before] = { ...message, content: [...blocks.slice(0, -1), { ...end, cache_control }] } as Message;
  return { messages, cache_control };
}

const blocksIn = (message?: Message): Block[] => (Array.isArray(message?.content) ? message.content : []);

/** A run of calls, or of results, counts once. */
function positions(messages: Message[]): number {
  const types = messages.flatMap(blocksIn).map(({ type }) => type);
  return types.filter((type, at) => type !== types[at - 1] || (type !== 'tool_use' && type !== 'tool_result')).length;
}

/** Thinking cannot be marked, and what passes between a script and its tools is no part of the prompt. */
function canMark(block: Block, earlier?: Message): boolean {
  const call = blocksIn(earlier).find((each) => isCall(each) && each.id === answeredId(block));
  return !isThinking(block) && !scriptOf(call ?? block);
}

/** Whether what the last request cached has expired. */
export function isCold(log: Log): boolean {
  const last = lastUse(log);
  return last !== undefined && Date.now() - last.at > LIFETIME_MS[last.lifetime];
}

/**
 * To be called as a request is sent. What it returns takes the usage that the response began with, since the final
 * one adds up the server's own iterations.
 */
export function watchCache(run: Run, params: Params): (usage: Usage) => CacheUse | undefined {
  const sent: Sent = {
    at: Date.now(),
    lifetime: chooseLifetime(run),
    effort: params.output_config?.effort ?? undefined,
  };
  return (usage) => {
    const [prompt, read] = [promptTokens(usage), usage.cache_read_input_tokens ?? 0];
    if (prompt === 0) return undefined;
    const use = { ...sent, tokens: prompt - usage.input_tokens };
    const last = lastUse(run.log);
    const readable = Math.min(last?.tokens ?? 0, prompt);
    if (!last || read >= HIT_SHARE * readable) return use;
    return { ...use, miss: { cause: missCause(run.log, last, sent), tokens: readable - read } };
  };
}

function missCause({ entries, history }: Log, last: CacheUse & { index: number }, sent: Sent): MissCause {
  if (sent.at - last.at > LIFETIME_MS[last.lifetime]) return 'time';
  const since = new Set<string>(entries.slice(last.index).map(({ type }) => type));
  const before = entries.slice(0, last.index).findLast((entry) => entry.type === 'setup');
  const changed = before && history.setup && setupChange(before, history.setup);
  if (changed === 'policy' && since.has('step-down')) return 'tools';
  if (changed) return changed;
  if (since.has('withhold')) return 'policy';
  if (sent.effort !== last.effort) return 'effort';
  if ([...since].some((type) => RESHAPING.has(type))) return 'history';
  const added = history.slots.filter(({ position }) => position.entry > last.index);
  return added.some(({ block }) => hasMedia(block)) ? 'media' : 'unknown';
}

function setupChange(before: Setup, now: Setup): MissCause | undefined {
  const differ = (part: (setup: Setup) => unknown) => JSON.stringify(part(before)) !== JSON.stringify(part(now));
  const isServerTool = (tool: ToolDeclaration) => !('input_schema' in tool);
  const isScriptable = (tool: ToolDeclaration) => !isServerTool(tool) && 'allowed_callers' in tool;
  if (before.model !== now.model) return 'model';
  if (
    differ(({ zeroDataRetention, tools }) => [zeroDataRetention, tools.filter(isServerTool), tools.some(isScriptable)])
  )
    return 'policy';
  if (differ(({ tools }) => tools)) return 'tools';
  return before.system === now.system ? undefined : 'instructions';
}
