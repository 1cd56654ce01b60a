import { stripVTControlCharacters } from 'node:util';
import { count, head, tail } from '../../base/text';
import type { CutOutputs } from '../../log/cut-outputs';
import { CAPS } from '../caps';

/** Colour codes and progress bars vanish in cleaning, so more is kept than will be returned. */
const SLACK = 8;

/** Node's function leaves most of a window title or a link behind, and colours that are written with colons. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[@-~]/g;

/** Leaves tabs, line breaks, carriage returns and backspaces. */
function withoutEscapes(text: string): string {
  return stripVTControlCharacters(text.replace(ESCAPES, '')).replace(/[^\P{Cc}\t\n\r\b]/gu, '');
}

export function withoutControls(text: string): string {
  return withoutEscapes(text).replaceAll('\b', '');
}

/** What a terminal would be left showing: of a line that was redrawn, only its last state. */
export function cleanOutput(raw: string): string {
  const lines = withoutEscapes(raw).split('\n');
  return lines.map((line) => overtyped(line.split('\r').findLast(Boolean) ?? '')).join('\n');
}

function overtyped(line: string): string {
  if (!line.includes('\b')) return line;
  const cells: string[] = [];
  let at = 0;
  for (const character of line) {
    if (character === '\b') at = Math.max(0, at - 1);
    else cells[at++] = character;
  }
  return cells.join('');
}

/** The end of a stream of text, in flat memory. */
class Tail {
  private chunks: string[] = [];
  private held = 0;
  private seen = 0;

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.chunks.push(text);
    this.held += text.length;
    this.seen += text.length;
    if (this.held > 2 * this.limit) this.dropOldest();
  }

  /** Empties it. */
  take(): { text: string; dropped: number } {
    const text = tail(this.chunks.join(''), this.limit);
    const dropped = this.seen - text.length;
    [this.chunks, this.held, this.seen] = [[], 0, 0];
    return { text, dropped };
  }

  /** Drops whole chunks: joining them as they come would copy a flood several times over. */
  private dropOldest(): void {
    let spare = 0;
    for (const { length } of this.chunks) {
      if (this.held - length < this.limit) break;
      this.held -= length;
      spare++;
    }
    this.chunks.splice(0, spare);
  }
}

/** A command's output for the model: all of it, or its beginning and end. */
export class Capture {
  private start = '';
  private readonly end = new Tail(CAPS.commandKeptChars / 2);

  add(text: string): void {
    if (this.start.length < CAPS.commandKeptChars / 2) this.start += text;
    else this.end.add(text);
  }

  isEmpty(): boolean {
    return this.start === '';
  }

  /** Empties it. What is too long to be returned whole goes to `cutOutputs`. */
  take(cutOutputs: CutOutputs): string {
    const { start } = this;
    this.start = '';
    const { text, dropped } = this.end.take();
    const gap = `\n[${count(dropped, 'character')} were not kept. To see them, send the output to a file.]\n`;
    const raw = start + (dropped > 0 ? gap : '') + text;
    const [headChars, tailChars] = [CAPS.commandHeadChars, CAPS.commandTailChars];
    const middle = Math.max(0, raw.length - SLACK * (headChars + tailChars));
    const rawParts = middle > 0 ? [head(raw, SLACK * headChars), tail(raw, SLACK * tailChars)] : [raw];
    const parts = rawParts.map((part) => cleanOutput(part).trimEnd());
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const [opening = '', closing = opening] = parts;
    if (middle === 0 && length <= headChars + tailChars) return opening;
    const [first, last] = [head(opening, headChars), tail(closing, tailChars)];
    const missing = count(dropped + middle + length - first.length - last.length, 'character');
    return `${first}\n[${missing} left out. ${cutOutputs.keep(raw, { tidy: cleanOutput })}]\n${last}`;
  }
}

/** Passes output on at a pace that a view can draw, and skips what comes faster. */
export class LiveOutput {
  private readonly waiting = new Tail(CAPS.liveTerminalChars);
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly show: (text: string) => void) {}

  add(text: string): void {
    this.waiting.add(text);
    this.timer ??= setTimeout(() => this.flush(), CAPS.liveMs);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { text, dropped } = this.waiting.take();
    if (text) this.show(`${dropped > 0 ? '\n[…]\n' : ''}${withoutEscapes(text)}`);
  }
}
