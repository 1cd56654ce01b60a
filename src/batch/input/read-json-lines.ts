import { parseTree, type ParseError } from 'jsonc-parser';
import { LIMITS } from '../limits';
import { yieldToEventLoop } from '../pace';
import { tooManyRows, type Grid } from './grid';
import { nameKey } from './template';

const MOST_KEYS = 2000;

export async function readJsonLines(text: string, name: string): Promise<Grid> {
  const lines = text.split(/\r\n?|\n/, LIMITS.rows + 2);
  if (lines.at(-1) === '') lines.pop();
  if (lines.length > LIMITS.rows) throw tooManyRows(name);
  const columns: string[] = [];
  const indexes = new Map<string, number>();
  /** Keys such as `id` and `_id` are one column, unless a line has had both. */
  const spellings = new Map<string, number>();
  const indexOf = (id: string, key: string) => {
    if (!indexes.has(id)) indexes.set(id, columns.push(key) - 1);
    if (columns.length > MOST_KEYS)
      throw new Error(`${name} has more than ${MOST_KEYS} different keys, which is the limit.`);
    return indexes.get(id) ?? 0;
  };
  const records: string[][] = [];
  for (const line of lines) {
    const record: string[] = [];
    records.push(record);
    if (!line.trim()) continue;
    const errors: ParseError[] = [];
    const object = parseTree(line, errors, { disallowComments: true });
    if (errors.length > 0 || object?.type !== 'object')
      throw new Error(
        `Line ${records.length} of ${name} is not a JSON object. JSON Lines has one whole object on each line.`,
      );
    for (const { children: [keyNode, value] = [] } of object.children ?? []) {
      if (!keyNode || !value) continue;
      const key = String(keyNode.value);
      let index = spellings.get(key) ?? indexOf(nameKey(key), key);
      if (index in record) index = indexOf(` ${key}`, key);
      spellings.set(key, index);
      // As it was written, since a long id would lose digits as a number.
      const written = value.type === 'null' ? '' : line.slice(value.offset, value.offset + value.length);
      record[index] = value.type === 'string' ? String(value.value) : written;
    }
    await yieldToEventLoop();
  }
  return { format: 'jsonl', lineBreak: /\r\n?|\n/.exec(text)?.[0] ?? '\n', lines, above: [], columns, records };
}
