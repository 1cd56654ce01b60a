import { oneLine } from '../../base/text';
import type { Part } from '../../data-sent-protocol';
import type { EntryOf, GivenFile, Setup } from '../../log/entry';
import { filesIn, WITHDRAWN } from '../../log/history/files';
import { DELEGATE } from '../../log/subagents/entries';

const QUOTED_CHARS = 200;
const DENIAL_NOTE = /^The user denied this call\. They say: (.*)/s;

export const part = (kind: string, text: string, files: string[] = []): Part => ({
  kind,
  text: oneLine(text, QUOTED_CHARS),
  files: [...new Set(files)],
});

const pathsOf = (files: { path: string }[] = []) => files.map(({ path }) => path);

export function setupParts({ instructions, files, overview, servers = [] }: Setup): Part[] {
  const parts = instructionParts(instructions);
  if (files?.length) parts.push(part('Instructions', '', pathsOf(files)));
  if (overview?.text)
    parts.push({
      ...part('Overview', 'An outline of the workspace, with any git status'),
      names: [...new Set(overview.files)],
    });
  if (servers.length > 0) parts.push(part('MCP tools', `What ${servers.join(', ')} can do`));
  return parts;
}

function instructionParts(given: GivenFile[] = []): Part[] {
  const paths = (listed: boolean) =>
    pathsOf(given.filter((file) => file.hash !== WITHDRAWN && Boolean(file.listed) === listed));
  const parts = [part('Instructions', '', paths(false)), part('Skill list', 'Names and descriptions', paths(true))];
  return parts.filter(({ files }) => files.length > 0);
}

/** All that goes with a message, but for its uploads: a request names those, and holds none of their text. */
export function attachedParts(message: EntryOf<'user'>, uploaded: string[]): Part[] {
  const files = filesIn(message);
  for (const path of uploaded) if (files.includes(path)) files.splice(files.indexOf(path), 1);
  const labels = (message.chips ?? []).flatMap(({ kind, label }) => (kind === 'upload' ? [] : `${label} (${kind})`));
  if (message.expansion) labels.unshift(`The text of ${/\S+/.exec(message.text)?.[0] ?? 'a command'}`);
  if (labels.length + files.length === 0) return [];
  return [{ ...part('Attachment', '', files), text: labels.join(', ') }];
}

export function noteParts({ text, instructions, outdated }: EntryOf<'note'>): Part[] {
  if (outdated) return [{ ...part('Notice', 'That files have changed'), names: pathsOf(outdated) }];
  const given = instructionParts(instructions);
  return given.length > 0 ? given : [noticePart(text)];
}

export const noticePart = (text: string): Part => part('Notice', text.replace(/^\[Outrider\] /, ''));

export function resultParts(result: EntryOf<'result'>, tool = 'a call'): Part[] {
  const { outcome, content, detail, title = tool } = result;
  const files = pathsOf(result.files);
  if (outcome === 'skipped') return [];
  if (outcome === 'denied') {
    const note = typeof content === 'string' ? DENIAL_NOTE.exec(content)?.[1] : undefined;
    return [part('Denial', title), ...(note === undefined ? [] : [part('Your note', note)])];
  }
  if (detail?.type === 'command') return [part('Command output', detail.command, files)];
  if (detail?.type === 'question' && detail.answer !== undefined) return [part('Your answer', detail.answer)];
  if (tool === DELEGATE) return [part("Subagent's answer", title, files)];
  return [part(outcome === 'done' ? 'Result' : 'Error', title, files), ...instructionParts(result.instructions)];
}
