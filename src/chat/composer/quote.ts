import { count, head, tail } from '../../base/text';
import type { RequestBlock } from '../../log/blocks';
import type { Chip } from '../../log/details';
import { withBrokenUrls } from '../../log/redact';

export const QUOTED_CHARS = 60_000;
/** The end gets more room, since that is where a log has its error. */
const HEAD_CHARS = 20_000;

/** Text from the workspace, for the user's turn. A URL there would become fetchable, and it may have been planted. */
export function quoted(title: string, text: string): RequestBlock {
  const shown = bothEnds(text);
  const inert = withBrokenUrls(shown);
  const notes = [
    shown !== text && 'Its middle is left out.',
    inert !== shown && 'In its URLs, [:] and [.] stand for a colon and a dot, and they cannot be fetched.',
  ].filter(Boolean);
  const note = notes.length > 0 ? `\n[${notes.join(' ')} If it is from a file, read_file shows it as it is.]` : '';
  return { type: 'text', text: `<context>\n${withBrokenUrls(title)}:\n${inert}${note}\n</context>` };
}

/** The same as part of an attachment, whose chip says if it was cut. */
export function quote(title: string, text: string): { blocks: RequestBlock[]; note?: Chip['note'] } {
  return { blocks: [quoted(title, text)], ...(text.length > QUOTED_CHARS && { note: 'shortened' }) };
}

function bothEnds(text: string): string {
  if (text.length <= QUOTED_CHARS) return text;
  const [first, last] = [head(text, HEAD_CHARS), tail(text, QUOTED_CHARS - HEAD_CHARS)];
  return `${first}\n[… ${count(text.length - first.length - last.length, 'character')} left out …]\n${last}`;
}
