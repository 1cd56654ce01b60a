/** The first `length` units, less half a surrogate pair: the API rejects a request that holds one. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

export function tail(text: string, length: number): string {
  return text.length <= length ? text : text.slice(text.length - length).replace(/^[\uDC00-\uDFFF]/, '');
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}

export function oneLine(text: string, length: number): string {
  return shorten(
    text
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** As in "12.0 MB, and the limit for an image is 3.75 MB". Close sizes are in bytes, so that rounding hides nothing. */
export function overLimit(bytes: number, limit: number, limitOf?: string): string {
  const exactLimit = limit < 1e6 ? byteSize(limit) : `${limit / 1e6} MB`;
  const [size, most] =
    bytes < 1.1 * limit ? [count(bytes, 'byte'), count(limit, 'byte')] : [byteSize(bytes), exactLimit];
  return `${size}, and the limit ${limitOf ? `for ${limitOf} ` : ''}is ${most}`;
}

/** The offset itself or, if it lies within a URL or the target of a Markdown link, the end of that. */
export function pastUrl(text: string, offset: number): number {
  // A bar ends a table's cell. What is not ASCII may be prose without spaces.
  const isPart = (at: number) => /[!-{}~]/.test(text.charAt(at));
  let [start, end] = [offset, offset];
  while (isPart(start - 1)) start--;
  while (isPart(end)) end++;
  return /:\/\/|\]\(/.test(text.slice(start, Math.min(end, offset + 3))) ? end : offset;
}

/** The offset at which each line begins. */
export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
}
