import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { commandEnvironment } from '../../process/environment';
import { startProcess } from '../../process/supervisor';
import { relativeWithin } from '../paths';

const OUTPUT_CHARS = 2_000_000;

export interface GitStatus {
  /** As git words it, such as `main...origin/main [ahead 1]`. */
  branch: string;
  /** The two letters of `git status --short`, and the path within the folder. */
  changes: { code: string; relative: string }[];
}

/**
 * Undefined outside a repository, and where git fails or is not there. Nobody has approved this command, so all by
 * which a repository's configuration can make it start a program is off: the file monitor, hooks, filters, the status
 * of submodules, and fetching what a partial clone lacks.
 */
export async function gitStatus(folder: string, signal: AbortSignal): Promise<GitStatus | undefined> {
  const top = repositoryOf(folder);
  const names = top && (await git(top, ['config', '--list', '--name-only', '-z'], signal));
  if (!top || names === undefined) return undefined;
  const filters = new Set(names.split('\0').flatMap((name) => /^(filter\..*)\.[^.]*$/s.exec(name)?.[1] ?? []));
  // Not every name can be written after -c.
  if (![...filters].every((filter) => /^[\w.-]+$/.test(filter))) return undefined;
  const settings = [
    ...['core.fsmonitor=', 'core.hooksPath=/dev/null'],
    ...[...filters].flatMap((filter) => ['clean=', 'process=', 'required=false'].map((off) => `${filter}.${off}`)),
  ];
  const output = await git(
    top,
    [
      ...settings.flatMap((setting) => ['-c', setting]),
      ...[
        'status',
        '--porcelain',
        '-z',
        '--branch',
        '--untracked-files=all',
        '--no-renames',
        '--ignore-submodules=all',
      ],
      ...['--', folder],
    ],
    signal,
  );
  if (output === undefined) return undefined;
  const [heading = '', ...records] = output.split('\0').slice(0, -1);
  const changes = records.flatMap((record) => {
    const relative = relativeWithin(folder, path.join(top, record.slice(3)));
    return relative ? [{ code: record.slice(0, 2), relative }] : [];
  });
  return { branch: heading.slice('## '.length), changes };
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

async function git(top: string, args: string[], signal: AbortSignal): Promise<string | undefined> {
  const inherited = Object.entries(commandEnvironment(process.env, process.platform));
  const env = {
    ...Object.fromEntries(inherited.filter(([name]) => !/^GIT_(DIR|CONFIG|INDEX_FILE)$/i.test(name))),
    GIT_ALLOW_PROTOCOL: '',
    GIT_NO_LAZY_FETCH: '1',
  };
  const shared = ['-C', top, `--work-tree=${top}`, '--no-pager', '--no-optional-locks', '--literal-pathspecs'];
  // Windows looks for a program in the current folder first, so that must not be the repository.
  const cwd = path.dirname(process.execPath);
  try {
    const running = await startProcess('git', [...shared, ...args], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
      alone: true,
    });
    let output = '';
    running.child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > OUTPUT_CHARS) void running.end();
    });
    await once(running.child, 'close', { signal }).finally(() => running.end());
    return running.child.exitCode === 0 ? output : undefined;
  } catch {
    return undefined;
  }
}
