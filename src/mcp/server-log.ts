import { tail } from '../base/text';

const KEPT_CHARS = 200_000;
const SHARED_CHARS = 50_000;

/** What a server prints, and what happens to it. However much that is, its start and its end are all that is kept. */
export class ServerLog {
  #kept = '';
  #shared = 0;

  /** `share` writes to the log of the whole extension, which goes to disk. */
  constructor(private readonly share: (text: string) => void) {}

  get text(): string {
    return tail(this.#kept, KEPT_CHARS);
  }

  write(text: string): void {
    this.#kept += text;
    if (this.#kept.length > 2 * KEPT_CHARS) this.#kept = this.text;
    if (this.#shared > SHARED_CHARS) return;
    this.#shared += text.length;
    this.share(
      this.#shared > SHARED_CHARS ? 'It prints a great deal. Show MCP Servers has the latest of it.' : text.trimEnd(),
    );
  }
}
