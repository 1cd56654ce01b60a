import { inflateSync } from 'node:zlib';

/** For all of a file's object streams together. */
const MOST_INFLATED = 100_000_000;

/** The number of pages that a PDF's page tree declares. Undefined if that cannot be read without a whole parser. */
export function pdfPages(bytes: Uint8Array): number | undefined {
  const text = Buffer.from(bytes).toString('latin1');
  const objects = objectsOf(text);
  const follow = (key: string, source = '') => {
    const reference = [...source.matchAll(new RegExp(`/${key}\\s+(\\d+)\\s+\\d+\\s+R`, 'g'))].at(-1);
    return objects.get(Number(reference?.[1]));
  };
  const pages = /\/Count\s+(\d+)\s*[/>]/.exec(follow('Pages', follow('Root', text)) ?? '')?.[1];
  return pages === undefined ? undefined : Number(pages);
}

/** Each object's source by its number. A PDF is updated by appending, so the last definition holds. */
function objectsOf(text: string): Map<number, string> {
  const objects = new Map<number, string>();
  let room = MOST_INFLATED;
  for (const source of text.split('endobj')) {
    const [head = '', opening = ''] = source.split(/(stream\r?\n)/, 2);
    const number = /(?<!\d)(\d+)\s+\d+\s+obj/.exec(head)?.[1];
    if (number !== undefined) objects.set(Number(number), head);
    const first = Number(/\/First\s+(\d+)/.exec(head)?.[1]);
    if (!first || !head.includes('/ObjStm')) continue;
    const packed = inflate(source.slice(head.length + opening.length), room);
    // It may have held a later page tree.
    if (packed === undefined) return new Map();
    room -= packed.length;
    const index = Array.from(packed.slice(0, first).matchAll(/\d+/g), Number);
    for (let at = 0; at < index.length; at += 2) {
      const [start = 0, end = packed.length] = [index[at + 1], index[at + 3]];
      objects.set(Number(index[at]), packed.slice(first + start, first + end));
    }
  }
  return objects;
}

function inflate(stream: string, maxOutputLength: number): string | undefined {
  try {
    return inflateSync(Buffer.from(stream, 'latin1'), { maxOutputLength }).toString('latin1');
  } catch {
    return undefined;
  }
}
