import { createHash } from 'node:crypto';
import type { FakeModel } from './models';
import { isWebTool } from './tool-rules';
import { blocksOf, history, isObject, isServerResult, isThinking, type Block, type MessagesBody } from './wire';

const LIFETIME_MS = { '5m': 5 * 60_000, '1h': 60 * 60_000 };
const LOOK_BACK = 20;

type Lifetime = keyof typeof LIFETIME_MS;

/** The prompt up to and including one tool or block. */
interface Position {
  key: string;
  tokens: number;
  /** Its distance from the start, with a run of calls or of results counted once. */
  step: number;
  markable: boolean;
  breakpoint?: Lifetime;
}

export interface CacheUse {
  usage: Record<string, unknown>;
  /** To be called when the response begins. Only then can another request read what this one wrote. */
  write(reply: Block[]): void;
}

const lifetimeOf = (control: unknown): Lifetime | undefined =>
  isObject(control) ? ((control.ttl ?? '5m') as Lifetime) : undefined;

function positionsOf(body: MessagesBody, reply: Block[] = []): Position[] {
  const hash = createHash('sha1').update(body.model);
  const positions: Position[] = [];
  let [characters, step, previous] = [0, 0, ''];
  const add = (part: object, role: string) => {
    const { cache_control, ...content } = part as Block;
    const json = JSON.stringify(content);
    characters += json.length;
    if (content.type !== previous || !['tool_use', 'tool_result'].includes(previous)) step++;
    previous = content.type;
    const key = hash.update(role).update(json).copy().digest('base64');
    const tokens = Math.ceil(characters / 4);
    positions.push({ key, tokens, step, markable: !isThinking(content), breakpoint: lifetimeOf(cache_control) });
  };
  const blocks = [...history(body)];
  const parts = blocks.flatMap(({ block }): unknown[] => (Array.isArray(block.content) ? block.content : [block]));
  const hasImage = parts.some((part) => isObject(part) && part.type === 'image');
  const cites = parts.some((part) => isObject(part) && isObject(part.citations) && part.citations.enabled);

  // A deferred tool is no part of the prompt, and the web tools are described in the system prompt.
  const tools = (body.tools ?? []).filter((tool) => !tool.defer_loading);
  for (const tool of tools.filter((each) => !isWebTool(each))) add(tool, 'tool');
  for (const tool of tools.filter(isWebTool)) add(tool, 'tool');
  // Web tools bring citations with them, so beside one a cited block changes nothing.
  hash.update(String(cites || tools.some(isWebTool)));
  for (const block of blocksOf(body.system)) add(block, 'system');
  hash.update(JSON.stringify([body.tool_choice, hasImage, body.thinking, body.output_config?.effort]));
  for (const { block, role } of blocks) add(block, role);

  const last = positions.findLast(({ markable }) => markable);
  if (last) last.breakpoint ??= lifetimeOf(body.cache_control);
  for (const block of reply) add(block, 'assistant');
  return positions;
}

/** The prompt cache. Its clock is the machine's, plus what a test has added. */
export class FakeCache {
  readonly #entries = new Map<string, { lifetime: Lifetime; usedAt: number }>();
  #ahead = 0;

  advance(ms: number): void {
    this.#ahead += ms;
  }

  clear(): void {
    this.#entries.clear();
  }

  /** Reads the longest prefix that is cached. Undefined for a request that marks nothing. */
  read(body: MessagesBody, model: FakeModel): CacheUse | undefined {
    const positions = positionsOf(body);
    if (!positions.some(({ breakpoint }) => breakpoint)) return undefined;
    const marks = positions.filter(({ breakpoint, tokens }) => breakpoint && tokens >= model.leastCached);
    const inReach = ({ step }: Position) => marks.some((mark) => step <= mark.step && mark.step - step < LOOK_BACK);
    const hit = positions.findLast((position) => inReach(position) && this.#renew(position.key));
    const read = hit?.tokens ?? 0;
    const written = marks.filter(({ tokens }) => tokens > read);
    const end = written.at(-1)?.tokens ?? read;
    const hourly = (written.findLast(({ breakpoint }) => breakpoint === '1h')?.tokens ?? read) - read;
    return {
      usage: {
        input_tokens: (positions.at(-1)?.tokens ?? 0) - end,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: end - read,
        cache_creation: { ephemeral_1h_input_tokens: hourly, ephemeral_5m_input_tokens: end - read - hourly },
      },
      write: (reply) => {
        for (const { key, breakpoint = '5m' } of marks) if (!this.#renew(key)) this.#put(key, breakpoint);
        const upToResult = reply.slice(0, reply.findLastIndex(isServerResult) + 1);
        const result = marks.length > 0 && upToResult.length > 0 ? positionsOf(body, upToResult).at(-1) : undefined;
        if (result) this.#put(result.key, '5m');
      },
    };
  }

  #put(key: string, lifetime: Lifetime): void {
    this.#entries.set(key, { lifetime, usedAt: Date.now() + this.#ahead });
  }

  /** False if there is no such entry any more. */
  #renew(key: string): boolean {
    const entry = this.#entries.get(key);
    if (!entry || Date.now() + this.#ahead - entry.usedAt > LIFETIME_MS[entry.lifetime]) return false;
    this.#put(key, entry.lifetime);
    return true;
  }
}
