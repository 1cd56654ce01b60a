import { existsSync } from 'node:fs';
import type { ChatFolder } from '../store/chat-folder';
import { realOrSame } from '../workspace/paths';
import type { Root } from '../workspace/workspace';

/** A workspace may gain and lose folders, so one in common is enough. A chat without any belongs everywhere. */
export function belongsHere(folders: readonly string[], roots: readonly Root[]): boolean {
  return folders.length === 0 || roots.some(({ real }) => folders.includes(real));
}

/**
 * A folder of the other workspace that this chat belongs to. There it has other files and another policy, so here it
 * can only be read. A chat whose folders are all gone, as after a rename, may go on wherever it is opened.
 */
export function otherWorkspace(folder: ChatFolder, roots: readonly Root[]): string | undefined {
  const folders = folder.meta.folders ?? foldersToldToModel(folder);
  return belongsHere(folders, roots) ? undefined : folders.find((path) => existsSync(path));
}

export function recordWorkspace(folder: ChatFolder, roots: readonly Root[]): void {
  const folders = roots.map(({ real }) => real);
  if (folders.join() !== folder.meta.folders?.join()) folder.updateMeta({ folders });
}

/** Chats of the first release name their folders only in the context of their messages. */
function foldersToldToModel({ entries }: ChatFolder): string[] {
  const block = entries.find((entry) => entry.type === 'user')?.context.at(-1);
  const context = block?.type === 'text' ? block.text : '';
  const one = /^Workspace folder: (.*)\. Paths are relative to it\.$/m.exec(context)?.[1];
  const several = /^Workspace folders: (.*)\.$/m.exec(context)?.[1] ?? '';
  const paths = one === undefined ? Array.from(several.matchAll(/ \((.+?)\)(?:, |$)/g), ([, path]) => path) : [one];
  return paths.flatMap((path) => (path === undefined ? [] : [realOrSame(path)]));
}
