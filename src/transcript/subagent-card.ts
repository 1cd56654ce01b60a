import type { Log } from '../log/log';
import type { TurnEvent } from '../log/turn-event';
import type { Items } from './items';
import type { Item, Patch, SubagentProgress } from './view-item';

/** A subagent's own transcript. */
interface Inner {
  items: Items;
  show(event: TurnEvent): void;
}

/** Shows a subagent in its chat: its items beneath its `delegate` call, and its step and counts on that call's line. */
export class SubagentCard {
  readonly #finished = { searches: new Set<string>(), pages: new Set<string>(), files: new Set<string>() };
  #step = 'Waiting to start';

  constructor(
    private readonly id: string,
    private readonly inner: Inner,
    private readonly chat: { items: Items; log: Log },
  ) {
    inner.items.onPatch((patch) => this.#forward(patch));
    chat.log.subagent(id).onEntry(({ entry }) => {
      if (entry.type === 'setup' || entry.type === 'result') this.#step = 'Thinking';
      this.refresh();
    });
  }

  show(event: TurnEvent): void {
    this.inner.show(event);
    if (event.type === 'retry') this.#showStep(event.wait ? 'Waiting to try again' : 'Thinking');
    if (event.type === 'silence') this.#showStep(event.silence ? 'Waiting for the API' : 'Thinking');
    if (event.type === 'compacting') this.#showStep(event.underWay ? 'Compacting' : 'Thinking');
  }

  refresh(): void {
    const { searches, pages, files } = this.#finished;
    const progress: SubagentProgress = {
      step: this.#step,
      searches: searches.size,
      pages: pages.size,
      files: files.size,
      cost: this.chat.log.spending.ofSubagent(this.id),
    };
    this.chat.items.updateCall(this.id, { progress });
  }

  /** To be called when its call has a result. After a crash or a pause, its own log can have calls left open. */
  end(): void {
    for (const item of this.inner.items.all()) {
      if (item.kind === 'call' && (item.state === 'running' || item.state === 'waiting'))
        this.inner.items.put({ ...item, state: 'stopped', reason: 'The subagent ended before this finished.' });
    }
  }

  #forward(patch: Patch): void {
    const item = patch.op === 'put' ? patch.item : this.inner.items.get(patch.id);
    // The line of the call shows the cost.
    if (!item || item.kind === 'cost') return;
    // The API's ids are unique as they are, and the panel's actions go by them.
    const id = item.kind === 'call' || item.kind === 'file' ? item.id : `${this.id}/${item.id}`;
    if (patch.op === 'append') return this.chat.items.append(id, patch.field, patch.text);
    this.chat.items.put({ ...item, id, subagent: this.id });
    this.#follow(item);
  }

  #follow(item: Item): void {
    if (item.kind === 'text') this.#showStep('Writing');
    if (item.kind === 'thinking') this.#showStep('Thinking');
    if (item.kind !== 'call' || item.state === 'stopped') return;
    if (item.state === 'done' && item.name === 'web_search') this.#finished.searches.add(item.id);
    if (item.state === 'done' && item.name === 'web_fetch') this.#finished.pages.add(item.id);
    if (item.state === 'done' && item.name === 'read_file') this.#finished.files.add(item.title);
    this.#showStep(item.title);
  }

  #showStep(step: string): void {
    if (step === this.#step) return;
    this.#step = step;
    this.refresh();
  }
}
