import { oneLine } from '../base/text';
import { inputField, type Call } from '../log/blocks';
import type { EntryOf } from '../log/entry';
import type { CallDetail } from './view-item';

/** A field of a call's input. It is empty while the input streams, or if the model left it out. */
type Field = (name: string) => string;

/** What each tool of Outrider's own does. Once a call is prepared, its tool gives the exact title. */
const TITLES: Record<string, (field: Field) => string> = {
  read_file: (field) => `Read ${field('path') || 'files'}`,
  list_files: (field) => `List ${field('glob') || 'files'}`,
  search_files: (field) => (field('pattern') ? `Search for "${field('pattern')}"` : 'Search files'),
  edit_file: (field) => `Edit ${field('path') || 'a file'}`,
  write_file: (field) => `Write ${field('path') || 'a file'}`,
  move_file: (field) => `Move ${field('from') || 'a file'}${field('to') && ` to ${field('to')}`}`,
  delete_file: (field) => `Delete ${field('path') || 'a file'}`,
  run_command: (field) => `Run ${field('command') || 'a command'}`,
  command_output: () => 'Check a background command',
  get_diagnostics: (field) => `Check ${field('path') || 'the workspace'} for problems`,
  find_symbol: (field) => (field('name') ? `Find the symbol ${field('name')}` : 'Find symbols'),
  find_references: (field) => `Find references${field('name') && ` to ${field('name')}`}`,
  read_more: () => 'Read what was left out',
  use_skill: (field) => (field('name') ? `Use skill ${field('name')}` : 'Use a skill'),
  update_todos: () => 'Update the to-do list',
  ask_user: (field) => field('question') || 'Ask a question',
  delegate: (field) => field('title') || field('task') || 'Start a subagent',
};

function titleOf(name: string, field: Field): string {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (server && tool) return `Call ${tool} on ${server}`;
  return (Object.hasOwn(TITLES, name) ? TITLES[name]?.(field) : undefined) ?? `Use ${name}`;
}

/** For a call that waits, or that ended before its tool had looked at it. */
export const localTitle = (call: Call): string =>
  titleOf(call.name, (name) => oneLine(inputField(call, name) ?? '', 100));

export const groupTitle = (name: string): string => titleOf(name, () => '');

/** Why a call did not succeed, in words for the user. `text` is what the model was told. */
export function localReason(result: EntryOf<'result'>, detail: CallDetail | undefined, text: string) {
  const { outcome, reason } = result;
  if (outcome === 'done') return undefined;
  if (reason !== undefined) return oneLine(reason, 300);
  if (outcome === 'skipped') return 'The turn ended before this began.';
  if (outcome === 'interrupted') {
    if (detail?.type === 'question') return 'The turn ended before you answered.';
    return detail ? 'It was stopped, and may have run in part or in full.' : 'It was stopped before it answered.';
  }
  if (detail?.type === 'command' && detail.exitCode) return `It ended with exit code ${detail.exitCode}.`;
  return oneLine(text, 300);
}

/** What an open card shows of the result. A command's shows what it printed, without the notes for the model. */
export function localOutput(
  { outcome, meta }: EntryOf<'result'>,
  detail: CallDetail | undefined,
  text: string,
): string {
  if (outcome === 'denied' || outcome === 'skipped') return '';
  if (detail?.type !== 'command') return text;
  // Only a command that ran has `meta`. Its status follows its output in brackets, and then what was blocked.
  if (meta === undefined) return '';
  const end = detail.blocked ? text.lastIndexOf('\n[Confinement: ') : text.length;
  return text.slice(0, Math.max(0, text.lastIndexOf('\n[', end - 1)));
}
