import nodePath from 'node:path';
import { locate, relativeWithin } from '../paths';
import type { InstructionFile } from './file';
import { mentionedPaths, withoutComments } from './markdown';
import { withBody, type Reader } from './reader';

const HOPS = 4;
/** `@types/node` and `@maintainer` are no mistakes, so only these are worth a word when they lead nowhere. */
const MEANT_AS_PATH = /^(\.{1,2}|~)?[\\/]|\.(mdc?|txt)$/i;
const MARKDOWN = /\.(mdc?|markdown|txt)$/i;

/** The file, and after it the files that it imports with `@path`. They load whenever it does. */
export async function withImports(reader: Reader, first: InstructionFile): Promise<InstructionFile[]> {
  const queue = [{ file: first, hops: 0 }];
  for (const { file, hops } of queue) {
    if (file.use.when === 'never' || (hops > 0 && !MARKDOWN.test(file.path.real))) continue;
    for (const mention of mentionedPaths(file.text)) {
      const found = await follow(reader, file, mention);
      if (found === undefined) continue;
      if (typeof found === 'string') file.ignored.push(`the import @${mention}, because ${found}`);
      else if (queue.some((each) => each.file.path.real === found.path.real)) continue;
      else if (hops === HOPS) file.ignored.push(`the import @${mention}, because imports go only ${HOPS} files deep`);
      else queue.push({ file: imported(found, file), hops: hops + 1 });
    }
  }
  return queue.map(({ file }) => file);
}

function imported(file: InstructionFile, by: InstructionFile): InstructionFile {
  const text = MARKDOWN.test(file.path.real) ? withoutComments(file.text) : file.text;
  return withBody({ ...file, use: by.use, importedBy: by.label }, text);
}

/** The file, or why it is not imported, or nothing if the mention is no path. */
async function follow(reader: Reader, from: InstructionFile, mention: string) {
  const { workspace, origin } = reader;
  const home = /^~[\\/]/.test(mention) ? workspace.personal?.home : undefined;
  // A linked file may name its neighbours at either end of the link.
  const targets = home
    ? [nodePath.join(home, mention.slice(2))]
    : [from.path.named, from.path.real].map((path) => nodePath.resolve(nodePath.dirname(path), mention));
  const roots = workspace.roots();
  const isInside = (target: string) =>
    locate(roots, target) !== undefined || roots.some(({ path }) => relativeWithin(path, target) !== undefined);
  // What lies outside is not even looked for, since the answer would tell a repository what is on this machine.
  const permitted = [...new Set(targets)].filter((target) => origin.personal || isInside(target));
  if (permitted.length === 0) return 'it leads outside the workspace';
  for (const target of permitted) {
    const file = await reader.read(from.kind, target);
    if (file) return file.use.when === 'never' ? file.use.why : file;
  }
  if (MEANT_AS_PATH.test(mention)) from.problems.push(`It imports @${mention}, and there is no such file.`);
  return undefined;
}
