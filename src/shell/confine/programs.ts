import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';
import { errorText } from '../../base/errors';
import { oneLine } from '../../base/text';

export interface LinuxPrograms {
  bwrap: string;
  socat: string;
  nsenter: string;
}

/** The programs that confine, or why this machine cannot and what to do about it. macOS has what it needs built in. */
export type Support = { problem: string } | { problem?: undefined; linux?: LinuxPrograms; git?: string };

const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', nsenter: 'util-linux' };
const INSTALLERS = {
  'apt-get': 'sudo apt-get install',
  dnf: 'sudo dnf install',
  pacman: 'sudo pacman -S',
  zypper: 'sudo zypper install',
  apk: 'sudo apk add',
};
const NAMESPACES = ['--unshare-user', '--unshare-net', '--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc'];

const cannot = (why: string) => ({ problem: `Commands cannot be confined here: ${why}` });

export async function checkSupport(platform: NodeJS.Platform, searchPath: string | undefined): Promise<Support> {
  if (platform !== 'linux' && platform !== 'darwin')
    return cannot('that needs Linux or macOS. On Windows, use a dev container, or WSL 2 (run "wsl --install").');
  const find = (name: string) => which.sync(name, { nothrow: true, path: searchPath }) ?? undefined;
  const git = find('git');
  if (platform === 'darwin') return { git };

  const [bwrap, socat, nsenter] = Object.keys(PACKAGES).map(find);
  if (!bwrap || !socat || !nsenter) {
    const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (find(program) ? [] : name));
    const install = Object.entries(INSTALLERS).find(([program]) => find(program))?.[1] ?? INSTALLERS['apt-get'];
    return cannot(`this machine lacks ${missing.join(' and ')}. Run "${install} ${missing.join(' ')}".`);
  }
  try {
    await promisify(execFile)(bwrap, [...NAMESPACES, '/bin/sh', '-c', ':'], { env: {}, timeout: 10_000 });
  } catch (error) {
    const said = oneLine(/^bwrap: (.*)/m.exec(errorText(error))?.[1] ?? 'it gave no reason', 200);
    return cannot(
      `bubblewrap may not create user namespaces (${said}). ` +
        'On Ubuntu, run "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0". ' +
        'On other systems, run "sudo sysctl user.max_user_namespaces=15000". A container must permit them too.',
    );
  }
  return { linux: { bwrap, socat, nsenter }, git };
}

let found: { searchPath: string | undefined; support: Support } | undefined;

/**
 * Success is kept, so that a command cannot slip a program of its own into a folder on the path. A failure is checked
 * again, so that an install counts at once.
 */
export async function confinementSupport(): Promise<Support> {
  const searchPath = process.env.PATH;
  if (found && found.searchPath === searchPath) return found.support;
  const support = await checkSupport(process.platform, searchPath);
  if (support.problem === undefined) found = { searchPath, support };
  return support;
}
