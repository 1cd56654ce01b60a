import { ToolError } from '../../base/errors';
import { head } from '../../base/text';
import { withLf } from '../../workspace/files/text-file';
import { capped, CAPS } from '../caps';
import { unseenDifference } from './unseen-difference';

export interface TextEdit {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** Applies the edits in order to text with LF line breaks, or throws. */
export function replaceText(original: string, edits: TextEdit[]): string {
  return edits.reduce((text, edit, index) => {
    const refuse = (reason: string, why: string) =>
      new ToolError(
        `Nothing was changed. ${edits.length > 1 ? `In edit ${index + 1}, ` : ''}old_text ${why}`,
        `Nothing was changed. The text to replace ${reason}.`,
      );
    const old = withLf(edit.old_text);
    const first = text.indexOf(old);
    if (first < 0) {
      const difference = unseenDifference(text, old);
      const hint = difference ? ` ${difference} Match that, or choose old_text that leaves it out.` : '';
      throw refuse(
        'was not found',
        `was not found.${hint}${nearest(text, old) ?? (hint ? '' : ' Read the file again.')}`,
      );
    }
    if (!edit.replace_all && text.includes(old, first + 1))
      throw refuse(
        'stands more than once in the file',
        `matches more than once, at lines ${matchLines(text, old)}. Add context, or set replace_all.`,
      );
    // String.replace would give $& and its like a meaning.
    return text.split(old).join(withLf(edit.new_text));
  }, original);
}

function matchLines(text: string, old: string): string {
  const lines: number[] = [];
  let [line, counted] = [1, 0];
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + 1)) {
    if (lines.length === CAPS.errorLines) return `${lines.join(', ')} and more`;
    for (; counted < at; counted++) if (text[counted] === '\n') line++;
    lines.push(line);
  }
  return lines.join(', ');
}

/** Quotes the stretch of the file that is most like `old`, which usually differs in spacing or by a word. */
function nearest(text: string, old: string): string | undefined {
  const lines = text.split('\n');
  const all = old.trim().split('\n');
  const wanted = all.slice(0, CAPS.errorLines);
  const words = (line: string) => new Set(head(line, CAPS.matchChars).match(/[\p{L}\p{N}_]+|\S/gu));
  const wantedWords = wanted.map(words);
  const scores = new Float32Array(lines.length);
  lines.forEach((line, index) => {
    const own = words(line);
    wantedWords.slice(0, index + 1).forEach((other, offset) => {
      let shared = 0;
      for (const word of other) if (own.has(word)) shared++;
      if (shared > 0) scores[index - offset] = (scores[index - offset] ?? 0) + (2 * shared) / (own.size + other.size);
    });
  });
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  if (best < wanted.length / 3) return undefined;
  const top = scores.indexOf(best);
  // The quote of a long text has to reach the line that differs. Its first and last lines may be parts of lines.
  const wrong = all.findIndex((line, index) =>
    index === 0 || index === all.length - 1 ? !lines[top + index]?.includes(line) : lines[top + index] !== line,
  );
  const start = wrong < wanted.length ? top : top + wrong - CAPS.errorLines / 2;
  const quote = lines.slice(start, start + wanted.length).map((line, offset) => `${start + offset + 1}\t${line}`);
  return ` The nearest text is:\n${capped(quote.join('\n'), CAPS.quoteChars, 'Read the file for the rest.')}`;
}
