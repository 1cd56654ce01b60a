// What a schedule must leave true. None of this uses the product's own idea of what is allowed.
import assert from 'node:assert/strict';
import type { Entry } from '../../src/log/entry';
import { asksForSummary, type MessagesBody } from '../fake-api';

export interface Settings {
  zeroDataRetention?: boolean;
  'sandbox.enabled'?: boolean;
  'web.allowedDomains'?: string[];
  'web.fetch'?: boolean;
  [name: string]: unknown;
}

const RESHAPING = new Set(['setup', 'rollback', 'compaction', 'digest', 'rewind']);

export class Witness {
  readonly typed = new Set<string>();
  /** What of that has reached the model whole, other than to be summarized. */
  readonly #heard = new Set<string>();
  readonly approved = new Set<string>();
  /** The content of each response that arrived whole. */
  readonly finished = new Set<unknown>();
  readonly #ran = new Set<string>();
  readonly #answers = new Map<string, string>();
  readonly faults: string[] = [];
  #previous?: { messages: string; rest: string; entries: number };
  requests = 0;
  /** The requests that had to extend the one before them. */
  extensions = 0;

  sideEffect(name: string): void {
    if (this.#ran.has(name)) this.faults.push(`${name} ran twice`);
    if (!this.approved.has(name)) this.faults.push(`${name} ran without approval`);
    this.#ran.add(name);
  }

  answerTo(callId: string): string {
    this.#answers.set(callId, `answer to ${callId}`);
    return this.#answers.get(callId);
  }

  /** The model was told no answer but the user's own, and the list on show is the last that it was told is shown. */
  checkSteering(entries: readonly Entry[], shown: unknown): void {
    const blocks = entries.flatMap((entry) => (entry.type === 'response' ? entry.content : []));
    let todos = [];
    for (const entry of entries) {
      if (entry.type !== 'result') continue;
      const call = blocks.find((block) => 'id' in block && block.id === entry.id) as { name: string; input };
      if (call.name === 'update_todos' && entry.outcome === 'done') ({ todos } = call.input);
      const told = /^The user answered: (.*)/.exec(String(entry.content));
      if (told) assert.equal(told[1], this.#answers.get(entry.id), 'an answer was made up');
    }
    assert.deepEqual(shown, todos, 'the to-do list was lost');
  }

  request(json: string, settings: Settings, entries: readonly Entry[]): void {
    const body: MessagesBody = JSON.parse(json);
    this.requests++;
    if (
      (settings.zeroDataRetention || settings['sandbox.enabled'] === false) &&
      /code_execution(_2|")|"container"/.test(json)
    ) {
      this.faults.push('the sandbox was used while it was ruled out');
    }
    const allowed = settings['web.allowedDomains'];
    for (const tool of body.tools.filter(({ name }) => name.startsWith('web_'))) {
      if (allowed?.length && !tool.allowed_domains?.every((domain) => allowed.includes(domain)))
        this.faults.push('a domain filter was too wide');
      if (tool.name === 'web_fetch' && settings['web.fetch'] === false)
        this.faults.push('fetch was offered while it was off');
    }
    if (asksForSummary(body)) return;

    const now = {
      messages: JSON.stringify(body.messages, (key, value) => (key === 'cache_control' ? undefined : value)).slice(
        0,
        -1,
      ),
      rest: JSON.stringify([body.model, body.system, body.tools]),
      entries: entries.length,
    };
    const before = this.#previous;
    this.#previous = now;
    if (!before || entries.slice(before.entries).some(({ type }) => RESHAPING.has(type))) return;
    this.extensions++;
    if (now.rest !== before.rest || !now.messages.startsWith(before.messages))
      this.faults.push('a request did not extend the one before it');
  }

  accepted(body: MessagesBody): void {
    if (asksForSummary(body)) return;
    const texts = body.messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .map(({ text }) => text);
    for (const text of this.typed) if (texts.includes(text)) this.#heard.add(text);
  }

  /** `entries` and `draft` are what a new window reads from the disk. */
  check(entries: readonly Entry[], draft: string): void {
    assert.deepEqual(this.faults, []);
    const stored = JSON.stringify(entries);
    const kept = entries.map((entry) => (entry.type === 'user' ? entry.text : '')).join() + draft;
    for (const text of this.typed) assert(kept.includes(text), `the message ${text.slice(0, 40)} was lost`);
    for (const text of [...this.typed].filter((each) => !this.#heard.has(each)))
      assert(draft.includes(text), `${text.slice(0, 40)} neither reached the model whole nor returned to the composer`);
    entries.forEach(({ type }, at) => {
      const next = type === 'rewind' && entries.slice(at).find((entry) => ['notice', 'end'].includes(entry.type));
      assert(!next || next.type === 'notice', 'a message was taken back without a word');
    });
    for (const content of this.finished)
      assert(stored.includes(JSON.stringify(content)), 'a finished response was lost');
    const last = entries.at(-2);
    assert(
      last?.type === 'response' && JSON.stringify(last.content).includes('All is well.'),
      `the last message failed: ${JSON.stringify(last)}`,
    );
  }
}
