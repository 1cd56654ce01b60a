import fs from 'node:fs/promises';
import { shorten } from '../../base/text';
import type { Entry, SharedFile } from '../../log/entry';
import type { Log } from '../../log/log';
import { withoutHosts } from '../../log/redact';
import { unavailable } from '../../policy/features';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Policy } from '../../policy/policy';
import type { Mode } from '../../policy/settings/descriptors';
import { versionSeen } from '../../tools/files/seen';
import { hashText, readEditable, unsavedText } from '../../workspace/files/text-file';
import { readableText } from '../../workspace/notebook/cell-text';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

/** Each request looks at this many of the files that the model has read, the latest ones. */
const WATCHED_FILES = 200;
const NAMED_FILES = 20;
const GONE = 'gone';

const MODES: Record<Mode, string> = {
  plan: 'Mode: plan. Read and research only, and end with a plan for the user.',
  ask: 'Mode: ask. You may edit and run commands; the user is asked about each.',
  edit: 'Mode: edit. You may edit freely; the user is asked about commands.',
  confined: 'Mode: confined. You may edit freely, and commands run confined without asking.',
  auto: 'Mode: auto. You may edit and run commands without asking.',
};

export function describeMode(policy: Policy): string {
  const { mode } = policy.permissions;
  if (mode !== 'plan') return unavailable('edits', policy) ?? MODES[mode];
  return unavailable('commands', policy)
    ? MODES.plan
    : `${MODES.plan} Commands run confined, with no writes and no network.`;
}

export interface Surroundings {
  log: Log;
  policy: Policy;
  workspace: Workspace;
}

/** Tells the model of a change of mode, and of files that changed since it read them. It only ever appends. */
export async function addUpdates(around: Surroundings): Promise<void> {
  const { log, policy } = around;
  // A paused response has to go back with nothing after it.
  if (log.history.slots.at(-1)?.role !== 'user') return;
  const { mode } = policy.permissions;
  const told = modeTold(log);
  if (told !== undefined && told !== mode)
    log.append({ type: 'note', text: `[Outrider] The mode was changed. ${describeMode(policy)}`, mode });

  const changed = await outdatedFiles(around);
  if (changed.length === 0) return;
  // With ./ in front, a file's name is not taken for a host's.
  const lines = changed.slice(0, NAMED_FILES).map(({ path, gone }) => {
    const name = JSON.stringify(`./${shorten(path, 200)}`);
    return gone ? `${name} (deleted)` : name;
  });
  if (changed.length > lines.length) lines.push(`and ${changed.length - lines.length} more`);
  const text = `[Outrider] These files have changed since you read them, so read again what you rely on:\n${lines.join('\n')}`;
  log.append({ type: 'note', text: withoutHosts(text), outdated: changed.map(({ path, hash }) => ({ path, hash })) });
}

function modeTold({ entries, history }: Log): string | undefined {
  const modeOf = (entry?: Entry) => (entry?.type === 'user' || entry?.type === 'note' ? entry.mode : undefined);
  const slot = history.slots.findLast(({ position }) => modeOf(entries[position.entry]));
  // A summary repeats the mode of the last message.
  return modeOf(slot ? entries[slot.position.entry] : entries.findLast(({ type }) => type === 'user'));
}

/** Each with the version that the model saw. It is told once, until it reads the file again. */
async function outdatedFiles(around: Surroundings): Promise<(SharedFile & { gone: boolean })[]> {
  const { log, policy, workspace } = around;
  const watched = filesToWatch(log);
  const found = await Promise.all(
    [...watched].slice(-WATCHED_FILES).map(async ([shown, hash]) => {
      const path = await resolvePath(workspace.roots(), shown).catch(() => undefined);
      if (!path?.inside || isDeniedPath(path, policy)) return [];
      const now = await currentVersion(around, path).catch(() => undefined);
      if (now === undefined || now === versionSeen(hash)) return [];
      const gone = now === GONE;
      const isOwnWork = gone && log.changes.between(0).some(({ real, after }) => real === path.real && after === null);
      return isOwnWork ? [] : [{ path: shown, hash, gone }];
    }),
  );
  return found.flat();
}

function filesToWatch({ entries, history }: Log): Map<string, string> {
  const watched = new Map<string, string>();
  for (const { position } of history.slots) {
    const entry = entries[position.entry];
    // A result's first file is the one that was read or written. Any others are instructions that came with it.
    const file = entry?.type === 'result' ? entry.files?.[0] : undefined;
    if (file?.hash && history.seen.has(file.path)) {
      watched.delete(file.path);
      watched.set(file.path, file.hash);
    }
    if (entry?.type === 'note') for (const { path } of entry.outdated ?? []) watched.delete(path);
    // The note of an undo names its files.
    if (entry?.type === 'undo') for (const path of watched.keys()) if (entry.note.includes(path)) watched.delete(path);
  }
  return watched;
}

/** For each chat, the hash of each saved file, which holds while the file's size and times do. */
const hashes = new WeakMap<Log, Map<string, { stamp: string; hash: string }>>();

async function currentVersion({ log, workspace }: Surroundings, path: PathUse): Promise<string> {
  const hashOf = (text: string) => hashText(readableText(path.real, text));
  const unsaved = unsavedText(workspace, path);
  if (unsaved !== undefined) return hashOf(unsaved);
  const stats = await fs.stat(path.real).catch(() => undefined);
  if (!stats) return GONE;
  const known = hashes.get(log) ?? new Map<string, { stamp: string; hash: string }>();
  hashes.set(log, known);
  const stamp = [stats.size, stats.mtimeMs, stats.ctimeMs].join();
  const last = known.get(path.real);
  if (last?.stamp === stamp) return last.hash;
  const file = await readEditable(workspace, path);
  const hash = file ? hashOf(file.text) : GONE;
  known.set(path.real, { stamp, hash });
  return hash;
}
