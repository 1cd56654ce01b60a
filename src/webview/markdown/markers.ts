import type { Token } from 'markdown-it';
import { pastUrl } from '../../base/text';
import { parser } from './parser';

// The random part keeps the model from writing a marker. The full-width bar counts as punctuation beside emphasis, and
// ends a bare URL.
const SECRET = crypto.getRandomValues(new Uint32Array(2)).join('');
const MARKER = new RegExp(`｜${SECRET}n(\\d+)｜`, 'g');

/** Splits a token's content into text and the indexes of the citations marked in it. */
export function splitMarked(content: string): (string | number)[] {
  return content
    .split(MARKER)
    .map((part, index) => (index % 2 === 0 ? part : Number(part)))
    .filter((part) => part !== '');
}

/** Each try parses the block, so their number must not grow with its citations. */
const MOST_TRIES = 60;

interface Place {
  index: number;
  at: number;
}

/**
 * Parses a block with a marker at, or close to, each offset. A marker must not change what the Markdown means, so each
 * placement is checked against the unmarked block. Those that fit nowhere are `unplaced`, to be shown after it.
 */
export function parseMarked(source: string, offsets: readonly number[]): { tokens: Token[]; unplaced: number[] } {
  let tokens = parser.parse(source, {});
  if (offsets.length === 0) return { tokens, unplaced: [] };
  const html = (parsed: Token[]) => parser.renderer.render(parsed, parser.options, {});
  const plain = html(tokens);

  let tries = 0;
  const fits = (places: Place[]): boolean => {
    if (++tries > MOST_TRIES) return false;
    const marked = parser.parse(insert(source, places), {});
    const harmless = html(marked).replace(MARKER, '') === plain && countMarkers(marked) === places.length;
    if (harmless) tokens = marked;
    return harmless;
  };

  const placed: Place[] = [];
  const unplaced: number[] = [];
  // Nearly all fit where they are, so those that do not are found by halving.
  const place = (group: Place[]) => {
    const [first] = group;
    if (!first) return;
    if (fits([...placed, ...group])) {
      placed.push(...group);
    } else if (group.length > 1) {
      place(group.slice(0, group.length / 2));
      place(group.slice(group.length / 2));
    } else {
      const others = otherPlaces(source, offsets[first.index] ?? 0).map((at) => ({ ...first, at }));
      const moved = others.find((other) => fits([...placed, other]));
      if (moved) placed.push(moved);
      else unplaced.push(first.index);
    }
  };
  place(offsets.map((offset, index) => ({ index, at: endOfContent(source, pastUrl(source, offset)) })));
  return { tokens, unplaced };
}

/** Steps back over white space and a table cell's closing bar. */
function endOfContent(source: string, offset: number): number {
  const before = source.slice(0, offset).trimEnd();
  return before.endsWith('|') ? before.slice(0, -1).trimEnd().length : before.length;
}

/** The end of the word, and the end of the line above, which is the last line of a closed fence. */
function otherPlaces(source: string, offset: number): number[] {
  const at = endOfContent(source, offset);
  const wordEnd = offset + source.slice(offset).search(/\s|$/);
  return [endOfContent(source, wordEnd), endOfContent(source, source.lastIndexOf('\n', at - 1) + 1)];
}

function insert(source: string, places: Place[]): string {
  const sorted = places.toSorted((a, b) => a.at - b.at);
  const parts = sorted.map(({ index, at }, n) => `${source.slice(sorted[n - 1]?.at ?? 0, at)}｜${SECRET}n${index}｜`);
  return parts.join('') + source.slice(sorted.at(-1)?.at);
}

function countMarkers(tokens: Token[]): number {
  const count = (token: Token) =>
    token.children ? countMarkers(token.children) : (token.content.match(MARKER)?.length ?? 0);
  return tokens.reduce((sum, token) => sum + count(token), 0);
}
