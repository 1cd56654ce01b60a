const FEWEST_LINES = 40;
const MOST_LINES = 200;
/** A grammar's time grows with the square of a line's length, so a longer line is shown plain. */
const LONGEST_LINE = 500;

export const hasLongLine = (code: string) => code.split('\n').some((line) => line.length > LONGEST_LINE);

/**
 * Cuts code into runs of lines that are highlighted apart, so a growing block only has its last run redone. A cut falls
 * where a top-level statement seems to begin, which is seldom inside a string or comment. A long line stands alone.
 */
export function codeChunks(code: string): string[] {
  const chunks: string[] = [];
  let start = 0;
  let lines = 0;
  for (let from = 0, at = code.indexOf('\n'); at !== -1; from = at + 1, at = code.indexOf('\n', from)) {
    lines++;
    const nextEnd = code.indexOf('\n', at + 1);
    const besideLong = Math.max(at - from, (nextEnd === -1 ? code.length : nextEnd) - at - 1) > LONGEST_LINE;
    const beforeStatement = code[at - 1] === '\n' && /\S/.test(code.charAt(at + 1));
    if (besideLong || lines >= MOST_LINES || (lines >= FEWEST_LINES && beforeStatement)) {
      chunks.push(code.slice(start, at + 1));
      start = at + 1;
      lines = 0;
    }
  }
  return [...chunks, code.slice(start)];
}
