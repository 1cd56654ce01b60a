import { randomBytes } from 'node:crypto';
import { count, head } from '../base/text';
import type { SharedFile } from './entry';

const PAGE_CHARS = 30_000;
/** Beyond this, the oldest outputs are forgotten. */
const KEPT_CHARS = 10_000_000;

interface About {
  /** Put off until a page is asked for. */
  tidy?: (page: string) => string;
  /** The files that the text is from. */
  files?: SharedFile[];
}

interface CutOutput extends About {
  pages: string[];
  length: number;
}

/** The whole of outputs that reached the model cut short. They are held in memory and never stored. */
export class CutOutputs {
  readonly #outputs = new Map<string, CutOutput>();
  #held = 0;

  /** Returns a sentence that tells the model how to read it. */
  keep(text: string, about: About = {}): string {
    // Random, so that an id from before a reload cannot lead to another output.
    const id = `output-${randomBytes(4).toString('hex')}`;
    const pages = toPages(text);
    this.#held += text.length;
    for (const [oldId, { length }] of this.#outputs) {
      if (this.#held <= KEPT_CHARS) break;
      this.#outputs.delete(oldId);
      this.#held -= length;
    }
    this.#outputs.set(id, { pages, length: text.length, ...about });
    return `read_more with id ${id} gives the output in ${count(pages.length, 'page')}.`;
  }

  /** Pages count from 1. */
  page(id: string, number: number): { text: string; pages: number; files: SharedFile[] } {
    const output = this.#outputs.get(id);
    if (!output) throw new Error(`${id} is no longer kept. Only recent outputs are, until the chat is closed.`);
    const page = output.pages[number - 1];
    if (page === undefined) throw new Error(`${id} has only ${count(output.pages.length, 'page')}.`);
    return { text: output.tidy?.(page) ?? page, pages: output.pages.length, files: output.files ?? [] };
  }
}

/** A page ends with a whole line, unless one line fills it. */
function toPages(text: string): string[] {
  const pages: string[] = [];
  for (let rest = text; rest;) {
    const most = head(rest, PAGE_CHARS);
    const end = most.length === rest.length ? most.length : most.lastIndexOf('\n') + 1 || most.length;
    pages.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return pages;
}
