import MarkdownIt from 'markdown-it';
import { groupBy } from '../base/group-by';
import { lineStarts, pastUrl } from '../base/text';

const parser = new MarkdownIt({ html: false }).disable('inline');
export const CODE_SPAN = /(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)/gs;

/** A stretch in which a mark would be code. After a block, a mark needs a line of its own, which begins with `indent`. */
interface Code {
  start: number;
  end: number;
  indent?: string;
}

function codeIn(markdown: string): Code[] {
  const starts = lineStarts(markdown);
  return parser.parse(markdown, {}).flatMap(({ type, map, markup }): Code[] => {
    if (!map || !['inline', 'tr_open', 'fence', 'code_block'].includes(type)) return [];
    const start = starts[map[0]] ?? 0;
    const source = markdown.slice(start, starts[map[1]]).trimEnd();
    if (type === 'fence' || type === 'code_block') {
      const indent = source.slice(0, source.indexOf(markup)).replace(/[^>\s]/g, ' ');
      return [{ start, end: start + source.length + 1, indent }];
    }
    return Array.from(source.matchAll(CODE_SPAN), ({ 0: span, index }) => ({
      start: start + index,
      end: start + index + span.length,
    }));
  });
}

/** Puts each mark at its offset, or after the code or the URL that the offset lies in. */
export function withMarks(markdown: string, marks: { offset: number; mark: string }[]): string {
  const code = marks.length > 0 ? codeIn(markdown) : [];
  const placed = marks.map(({ offset, mark }) => {
    const within = code.find(({ start, end }) => start < offset && offset < end);
    if (within?.indent !== undefined) return { mark, at: within.end - 1, indent: within.indent };
    return { mark, at: within?.end ?? pastUrl(markdown, offset), indent: undefined };
  });
  let from = 0;
  const places = [...groupBy(placed, ({ at }) => at)].sort(([a], [b]) => a - b);
  const pieces = places.map(([at, group]) => {
    const piece = markdown.slice(from, at);
    from = at;
    const text = [...new Set(group.map(({ mark }) => mark))].join('');
    const indent = group[0]?.indent;
    if (indent !== undefined) return `${piece}\n${indent}${text}\n${indent.trimEnd()}`;
    // A mark would begin an image after a "!", and become part of a bare URL.
    return /!$|:\/\/[^\s)>`]*$/.test(piece) ? `${piece} ${text}` : piece + text;
  });
  return pieces.join('') + markdown.slice(from);
}
