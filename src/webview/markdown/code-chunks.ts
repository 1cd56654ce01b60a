const FEWEST_LINES = 40;
const MOST_LINES = 200;

/**
 * Cuts code into runs of lines that are highlighted apart, so a growing block only has its last run redone. A cut falls
 * where a top-level statement seems to begin, which is seldom inside a string or comment.
 */
export function codeChunks(code: string): string[] {
  const chunks: string[] = [];
  let start = 0;
  let lines = 0;
  for (let at = code.indexOf('\n'); at !== -1; at = code.indexOf('\n', at + 1)) {
    lines++;
    if (lines >= MOST_LINES || (lines >= FEWEST_LINES && code[at - 1] === '\n' && /\S/.test(code.charAt(at + 1)))) {
      chunks.push(code.slice(start, at + 1));
      start = at + 1;
      lines = 0;
    }
  }
  return [...chunks, code.slice(start)];
}
