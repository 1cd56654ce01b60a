import { shorten } from '../../base/text';
import { rangeEdits } from '../../workspace/files/line-diff';
import { capped, CAPS } from '../caps';

const AROUND = 2;

/** Where a text now differs: the numbers of those lines, and then the lines themselves with a few around them. */
export function changedLines(before: string, after: string): string {
  let shift = 0;
  const stretches = rangeEdits(before, after).map(({ start, end, text }) => {
    const first = start.line + shift;
    const added = text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0);
    shift += added - (end.line - start.line);
    return { first, added };
  });
  const places = stretches.slice(0, CAPS.errorLines).map(({ first, added }) => {
    if (added === 0) return `a removal before ${first + 1}`;
    return added === 1 ? String(first + 1) : `${first + 1}-${first + added}`;
  });
  const more = stretches.length > places.length ? ` and ${stretches.length - places.length} more places` : '';

  const lines = after === '' ? [] : after.replace(/\n$/, '').split('\n');
  const quote: string[] = [];
  let next = 0;
  for (const { first, added } of stretches.slice(0, CAPS.errorLines)) {
    const from = Math.max(next, first - AROUND);
    if (from > next && quote.length > 0) quote.push('…');
    next = Math.min(lines.length, first + added + AROUND);
    for (let at = from; at < next; at++) quote.push(`${at + 1}\t${shorten(lines[at] ?? '', CAPS.matchChars)}`);
  }
  const shown = capped(quote.join('\n'), CAPS.changedLinesChars, 'read_file gives the rest.');
  return `Changed lines: ${places.join(', ')}${more}.\n${shown}`.trimEnd();
}
