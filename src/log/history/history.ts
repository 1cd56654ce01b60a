import {
  answeredId,
  isBlank,
  isCall,
  isThinking,
  scriptOf,
  usesSandbox,
  withoutBlanks,
  type Block,
  type Call,
  type ClientCall,
  type Message,
} from '../blocks';
import type { Todo } from '../details';
import { isBefore, type Entry, type EntryOf, type Setup } from '../entry';
import { compactedSlots, DIGESTS, forAnotherHost, hasMedia, withhold } from './digest';
import { documentsIn, type CitedDocument } from './documents';
import { filesIn } from './files';
import { isDeferred, keepsPrefix } from './setup';
import type { Slot } from './slot';
import { estimateTokens } from './tokens';

/** The log as the API sees it: the messages of the next request, and which calls in them are still open. */
export class History {
  setup?: Setup;
  container?: string;
  /** A chat that has run under Zero Data Retention stays under it. */
  zeroDataRetention = false;
  slots: Slot[] = [];
  documents: CitedDocument[] = [];
  /** Calls without a result, by id. */
  readonly open = new Map<string, Call>();
  readonly starts = new Map<string, EntryOf<'start'>>();
  readonly results = new Map<string, EntryOf<'result'>>();
  /** The version of each file that the model last saw. */
  readonly seen = new Map<string, string>();
  /** A finished list goes with the user's next message. */
  todos: Todo[] = [];
  /** As the API last counted it, plus an estimate for what came after. */
  contextTokens = 0;
  /** The entries whose files are left out. */
  readonly withheld = new Set<number>();
  /** The files that each summary was written from, and so may quote, by the index of its entry. */
  readonly summarized = new Map<number, string[]>();
  readonly barredDomains = new Set<string>();
  /** The hash of each schema that the API has rejected, by the tool's name. */
  readonly rejectedTools = new Map<string, string>();
  /** What each host has refused, by its address and the model. */
  readonly lacks = new Map<string, Set<string>>();
  #estimated = 0;
  readonly #applied = new Map<number, Entry>();
  #messages: Message[] = [];
  #grouped = 0;
  #size = { slots: 0, total: 0, scripts: 0 };
  /** The calls that scripts made. Their results reach the script, and not the model. */
  readonly #nested = new Set<string>();

  apply(entry: Entry, index: number): void {
    if (entry.type === 'withhold') this.#undoCompactions(entry.entries);
    this.#applied.set(index, entry);
    const add = (role: Slot['role'], blocks: Block[]) => {
      blocks.forEach((block, at) => {
        // Responses can hold text blocks that are empty or all whitespace, which requests must not.
        if (!isBlank(block)) this.#add({ role, block, position: { entry: index, block: at } });
      });
    };
    switch (entry.type) {
      case 'setup':
        this.#changeSetup(entry);
        break;
      case 'user':
        if (this.todos.every(({ status }) => status === 'done')) this.todos = [];
        add('user', [...(entry.expansion ?? []), ...entry.context, ...typedBlock(entry.text)]);
        break;
      case 'note':
        add('user', [{ type: 'text', text: entry.text }]);
        break;
      case 'response':
        if (entry.discarded) break;
        this.container = entry.container ?? this.container;
        add('assistant', entry.content);
        this.contextTokens = entry.contextTokens ?? this.contextTokens;
        break;
      case 'start':
        this.starts.set(entry.id, entry);
        break;
      case 'result': {
        this.results.set(entry.id, entry);
        if (entry.detail?.type === 'todos') this.todos = entry.detail.todos;
        const failed = entry.outcome === 'done' ? {} : { is_error: true };
        add('user', [{ type: 'tool_result', tool_use_id: entry.id, content: withoutBlanks(entry.content), ...failed }]);
        break;
      }
      case 'rollback':
        this.#replace(this.slots.filter((slot) => isBefore(slot.position, entry.from)));
        add('user', [{ type: 'text', text: entry.note }]);
        break;
      case 'sandbox-reset':
        this.container = undefined;
        break;
      case 'undo':
        add('user', [{ type: 'text', text: entry.note }]);
        break;
      case 'digest':
        this.#replace(DIGESTS[entry.of](withoutThinking(this.slots), entry.ids));
        break;
      case 'withhold':
        for (const each of entry.entries) this.withheld.add(each);
        this.#replace(
          withhold(withoutThinking(this.slots), new Map(entry.entries.map((at) => [at, this.#applied.get(at)]))),
        );
        break;
      case 'compaction':
        this.summarized.set(index, this.#filesHeld());
        this.#replace([...compactedSlots(entry, index), ...this.slots.slice(this.slots.length - entry.kept)]);
        this.contextTokens =
          this.#estimated + estimateTokens([this.setup?.system, this.setup?.tools.filter((tool) => !isDeferred(tool))]);
        break;
      case 'rewind':
        this.#replay((at) => at < entry.to);
        break;
      case 'search-barred':
        for (const domain of entry.domains) this.barredDomains.add(domain);
        break;
      case 'step-down':
        this.lacks.set(entry.place, new Set(this.lacks.get(entry.place)).add(entry.lack));
        break;
      case 'tool-rejected':
        this.rejectedTools.set(entry.name, entry.schema);
        break;
      case 'unknown':
        // It may have changed what was sent, and thinking is signed over all of that.
        this.#replace(withoutThinking(this.slots));
        break;
      case 'subagent':
      case 'uploading':
      case 'upload':
      case 'file':
      case 'change':
      case 'changed':
      case 'notice':
      case 'end':
        break;
    }
  }

  /** Messages that were sent before keep their identity, so each request extends the one before it. */
  messages(): Message[] {
    let content: Block[] = [];
    for (; this.#grouped < this.slots.length; this.#grouped++) {
      const slot = this.slots[this.#grouped];
      if (!slot) break;
      content.push(slot.block);
      if (sameMessage(slot, this.slots[this.#grouped + 1])) continue;
      this.#messages.push({ role: slot.role, content });
      content = [];
    }
    return [...this.#messages];
  }

  /** The bytes of the messages, and how many of them are answers to scripts. */
  size(): { total: number; scripts: number } {
    const size = this.#size;
    for (const { block } of this.slots.slice(size.slots)) {
      const bytes = Buffer.byteLength(JSON.stringify(block));
      size.total += bytes;
      if (this.#nested.has(answeredId(block) ?? '')) size.scripts += bytes;
    }
    size.slots = this.slots.length;
    return size;
  }

  /** The API asks for the container while the model's last turn holds both a script's call and a client call. */
  get awaitsContainer(): boolean {
    const upTo = this.slots.slice(0, this.slots.findLastIndex(({ role }) => role === 'assistant') + 1);
    const blocks = upTo.slice(upTo.findLastIndex(({ role }) => role === 'user') + 1).map(({ block }) => block);
    return blocks.some(scriptOf) && blocks.some(({ type }) => type === 'tool_use');
  }

  get hasMedia(): boolean {
    return this.slots.some(({ block }) => hasMedia(block));
  }

  get hasUploads(): boolean {
    return this.slots.some(({ block }) => block.type === 'container_upload');
  }

  openClientCalls(): ClientCall[] {
    return [...this.open.values()].filter((call) => call.type === 'tool_use');
  }

  /** Whether a server call lacks its result. Until it has one, the user's turn may hold tool results only. */
  get pending(): boolean {
    return this.open.size > this.openClientCalls().length;
  }

  #add(slot: Slot): void {
    const { block } = slot;
    this.slots.push(slot);
    this.documents.push(...documentsIn(block));
    if (isCall(block)) this.open.set(block.id, block);
    if (isCall(block) && scriptOf(block)) this.#nested.add(block.id);
    const answered = answeredId(block);
    if (!scriptOf(block) && !this.#nested.has(answered ?? '')) {
      const tokens = estimateTokens(block);
      this.contextTokens += tokens;
      this.#estimated += tokens;
    }
    if (answered === undefined) return;
    this.open.delete(answered);
    // A result that was left out has shown the model nothing.
    if (this.#nested.has(answered) || (block.type === 'tool_result' && block.is_error)) return;
    for (const { path, hash } of this.results.get(answered)?.files ?? []) if (hash) this.seen.set(path, hash);
  }

  #replace(slots: Slot[]): void {
    this.slots = [];
    // What the API counted beyond the estimate, the tools above all, is still there.
    this.contextTokens = Math.max(0, this.contextTokens - this.#estimated);
    this.#estimated = 0;
    this.documents = [];
    this.open.clear();
    this.seen.clear();
    this.#messages = [];
    this.#grouped = 0;
    this.#size = { slots: 0, total: 0, scripts: 0 };
    for (const slot of slots) this.#add(slot);
  }

  #filesHeld(): string[] {
    const held = [...new Set(this.slots.map(({ position }) => position.entry))].filter((at) => !this.withheld.has(at));
    const files = held.flatMap((at) => this.summarized.get(at) ?? filesIn(this.#applied.get(at)));
    return [...new Set([...filesIn(this.setup), ...files])];
  }

  /** No file can be taken out of a summary, so what the summary stood for comes back, and it is taken out of that. */
  #undoCompactions(withheld: number[]): void {
    const undone = withheld.filter((each) => this.summarized.has(each));
    if (undone.length === 0) return;
    this.#replay((at) => !undone.includes(at));
    this.contextTokens = Math.max(this.contextTokens, this.#estimated);
  }

  /** Makes the history anew from some of its entries. */
  #replay(keeps: (index: number) => boolean): void {
    const kept = [...this.#applied].filter(([at]) => keeps(at));
    this.#applied.clear();
    this.setup = undefined;
    this.container = undefined;
    this.withheld.clear();
    this.summarized.clear();
    this.todos = [];
    this.#replace([]);
    this.contextTokens = 0;
    for (const [at, entry] of kept) this.apply(entry, at);
  }

  #changeSetup(setup: Setup): void {
    const previous = this.setup;
    this.setup = setup;
    this.zeroDataRetention ||= setup.zeroDataRetention;
    if (!previous || keepsPrefix(previous, setup)) return;
    const slots = withoutThinking(this.slots);
    const moved = previous.provider !== setup.provider;
    if (!moved && usesSandbox(setup.tools)) return this.#replace(slots);
    this.container = undefined;
    this.#replace(moved ? forAnotherHost(slots) : DIGESTS.scripts(slots));
  }
}

/** A thinking block is signed over the system prompt, the tools and all that came before it. */
function withoutThinking(slots: readonly Slot[]): Slot[] {
  return slots.filter((slot) => !isThinking(slot.block));
}

function sameMessage(slot: Slot, next: Slot | undefined): boolean {
  if (next?.role !== slot.role) return false;
  const bothResults = slot.block.type === 'tool_result' && next.block.type === 'tool_result';
  return bothResults || slot.position.entry === next.position.entry;
}

/** An attachment can be sent without text, and the API rejects a blank block. */
function typedBlock(text: string): { type: 'text'; text: string }[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}
