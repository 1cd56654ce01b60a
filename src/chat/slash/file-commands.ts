import nodePath from 'node:path';
import { errorText } from '../../base/errors';
import { withoutUrls, withoutUrlsExcept } from '../../log/redact';
import { folderOf, readCatalog } from '../../workspace/instructions/catalog';
import type { ByName, InstructionFile } from '../../workspace/instructions/file';
import { mentionedPaths } from '../../workspace/instructions/markdown';
import { statOf } from '../../workspace/instructions/reader';
import { skillText } from '../../workspace/instructions/skill-text';
import { relativeWithin, resolvePath } from '../../workspace/paths';
import type { Chat } from '../chat';
import { attachPath } from '../composer/attach';
import type { Attachment } from '../composer/attachment';
import { fillIn } from './arguments';
import { commandBlock, type Expansion } from './expansion';
import type { CommandSource } from './slash-command';

const MOST_ATTACHED = 20;
const OUTSIDE = 'It is outside the workspace.';

/** The workspace file that is open in the editor, if the policy lets the model see it. */
export type ActiveFile = (chat: Chat) => { path: string; selection: string } | undefined;

/** Commands, prompt files, skills, and the rules that are loaded by name. */
export function fileCommands(activeFile: ActiveFile): CommandSource {
  return async ({ services, policy }) => {
    const { named } = await readCatalog(services.workspace, policy);
    return named
      .filter(({ use }) => use.byUser)
      .sort((a, b) => a.use.name.localeCompare(b.use.name))
      .map((file) => ({ ...file.use, expand: (args, chat) => expand(chat, file, args, activeFile(chat)) }));
  };
}

async function expand(
  chat: Chat,
  file: InstructionFile<ByName>,
  args: string,
  active: ReturnType<ActiveFile>,
): Promise<Expansion> {
  const { workspace } = chat.services;
  const { use, origin, path } = file;
  const root = origin.personal ? workspace.roots()[0]?.path : origin.folder;
  const variables = new Map(root ? [['workspaceFolder', root]] : []);
  if (active) variables.set('file', active.path).set('fileBasename', nodePath.basename(active.path));
  for (const name of ['selection', 'selectedText']) variables.set(name, active?.selection ?? '');
  const filled = fillIn(file.text, args, use.parameters, variables);
  const quotesSelection = active?.selection && /\$\{select(ion|edText)\}/.test(file.text);

  // The selection is only quoted, so its mentions and URLs count for nothing.
  const written = fillIn(file.text, args, use.parameters, new Map());
  const attachedByUser = mentionedPaths(args);
  const mentions = mentionedPaths(written).filter((mention) => !attachedByUser.includes(mention));
  const folders = [...(file.kind === 'skill' ? [folderOf(file)] : []), ...(root ? [root] : [])];
  const { attached, ignored } = await attachMentions(chat, mentions, folders);

  const allIgnored = [...file.ignored, ...ignored];
  const text = await skillText(workspace, { ...file, text: filled, ignored: allIgnored });
  // The user's own file speaks for them, but a repository's must not make a URL fetchable.
  const inert = withoutUrlsExcept(text, origin.personal && !path.inside ? `${written} ${args}` : args);
  const remark = inert === text ? '' : `\n\n[URLs are removed here. read_file shows them in ${path.shown}.]`;
  if (remark) allIgnored.push('its URLs, which only your own message can make fetchable');
  return {
    blocks: [...attached.flatMap(({ blocks }) => blocks), commandBlock(use.name, inert + withoutUrls(remark))],
    files: [
      { path: path.shown },
      ...(quotesSelection ? [{ path: active.path }] : []),
      ...attached.flatMap(({ files = [] }) => files),
    ],
    notice: allIgnored.length > 0 ? `In ${file.label}, Outrider ignored ${allIgnored.join('; ')}.` : undefined,
  };
}

/** `@path` attaches a file of the workspace, from the first of these folders that has it. */
async function attachMentions({ services: { workspace }, policy }: Chat, mentions: string[], folders: string[]) {
  const attached: Attachment[] = [];
  const ignored: string[] = [];
  const roots = workspace.roots();
  const attach = async (mention: string) => {
    for (const folder of folders) {
      const named = nodePath.resolve(folder, mention);
      const isNear = [folder, ...roots.map(({ path }) => path)].some(
        (each) => relativeWithin(each, named) !== undefined,
      );
      if (!isNear || mention.startsWith('~')) throw new Error(OUTSIDE);
      if (!(await statOf(named))) continue;
      if (!(await resolvePath(roots, named)).inside) throw new Error(OUTSIDE);
      if (attached.length === MOST_ATTACHED) throw new Error(`A command attaches at most ${MOST_ATTACHED} files.`);
      return attachPath(workspace, policy, named);
    }
    return undefined;
  };
  for (const mention of mentions) {
    try {
      const attachment = await attach(mention);
      if (attachment) attached.push(attachment);
    } catch (error) {
      ignored.push(`@${mention} (${errorText(error).replace(/\.$/, '')})`);
    }
  }
  return { attached, ignored };
}
