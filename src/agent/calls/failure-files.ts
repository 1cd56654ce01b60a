import type { ClientCall } from '../../log/blocks';
import type { SharedFile } from '../../log/entry';
import { isDeniedPath } from '../../policy/permissions/decide';
import { fileSize, unsavedText } from '../../workspace/files/text-file';
import { resolvePath } from '../../workspace/paths';
import type { Run } from '../run';

const LONGEST_PATH = 4096;

/**
 * An error can quote a file, as that of an edit shows the nearest lines. No tool is relied on to say so: a call that
 * throws counts as holding text of every file that its input names.
 */
export async function filesOfFailure({ workspace, policy, signal }: Run, call: ClientCall): Promise<SharedFile[]> {
  const fields: unknown[] = Object.values(call.input ?? {});
  const texts = fields.filter((field): field is string => typeof field === 'string' && field.length <= LONGEST_PATH);
  const fileAt = async (text: string) => {
    const path = await resolvePath(workspace.roots(), text);
    // A denied file was not read, unless it was denied during this call, which stops the turn.
    if (isDeniedPath(path, policy()) && !signal.aborted) return [];
    const exists = unsavedText(workspace, path) !== undefined || (await fileSize(path)) !== undefined;
    return exists ? [path.shown] : [];
  };
  const found = await Promise.all(texts.map((text) => fileAt(text).catch(() => [])));
  return [...new Set(found.flat())].map((path) => ({ path }));
}
