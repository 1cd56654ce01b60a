import { digest } from './digest';
import { reject } from './rejection';
import { history, isObject, type Block, type MessagesBody } from './wire';

const MARK = 'fake-sealed';
const FIELDS = new Map([
  ['web_search_result', 'encrypted_content'],
  ['web_search_result_location', 'encrypted_index'],
  ['encrypted_code_execution_result', 'encrypted_stdout'],
]);

const withChecksum = (payload: string): string => `${MARK}.${payload}.${digest(payload)}`;
const isIntact = (value: string): boolean => value === withChecksum(value.split('.')[1] ?? '');

/** Stands in for encrypted data. It carries a checksum, so any server can tell that it was edited. */
export const seal = (...plain: unknown[]): string => withChecksum(digest(plain));

function* encryptedFields(block: Block): Generator<{ owner: string; field: string; value: unknown }> {
  for (const item of [block.content, block.citations].flat().filter(isObject)) {
    const field = FIELDS.get(String(item.type));
    if (field) yield { owner: digest(block.tool_use_id, item.url, item.cited_text), field, value: item[field] };
  }
}

/** Notes where sealed data went, so that replacing it outright is caught as well as editing it. */
export function rememberSealed(content: Block[], sealed: Set<string>): void {
  for (const { owner, value } of content.flatMap((block) => [...encryptedFields(block)])) {
    if (isIntact(String(value))) sealed.add(owner);
    else sealed.delete(owner);
  }
}

export function checkEncrypted(body: MessagesBody, sealed: Set<string>): void {
  for (const { block, path } of history(body)) {
    for (const { owner, field, value } of encryptedFields(block)) {
      if (typeof value !== 'string') reject(`${path}.${field}: Field required`);
      if ((value.includes(MARK) || sealed.has(owner)) && !isIntact(value))
        reject(`${path}: Invalid \`${field}\` in \`${block.type}\` block`);
    }
  }
}
