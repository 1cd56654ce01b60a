import fs from 'node:fs';
import { wrapCommandWithSandboxLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { getDefaultWritePaths } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { SENSITIVE_NAMES } from '../../policy/permissions/decide';
import type { GitView } from './files/git-view';
import { isWithin } from './files/outside';
import type { Launch } from './types';

/** What the operating system is to enforce. */
export interface Profile {
  writable: string[];
  readOnly: string[];
  hidden: string[];
  /** These stay readable inside something hidden. */
  visible: string[];
  standIns: GitView['standIns'];
  /** Without it, the command has no network at all. */
  online: boolean;
}

/** The library wraps this, and the real program follows as arguments. So no command is quoted, and any shell will do. */
const SHELL = { command: `eval "exec /usr/bin/env -i $VARIABLES"' "$@"'`, binShell: '/bin/sh' };
const asWords = (script: string) => ['/bin/sh', '-c', `exec ${script} outrider "$@"`, 'outrider'];

/**
 * A workspace can set variables such as LD_PRELOAD, so a command's variables travel under other names, and take effect
 * only inside. The script that is evaluated there holds those other names alone.
 */
export function launchWith([first = '', ...rest]: string[], { program, args, env }: Launch): Launch {
  const pairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  const carried = Object.fromEntries(pairs.map((pair, index) => [`V${index}`, pair]));
  const names = Object.keys(carried).map((name) => `"$${name}"`);
  return {
    program: first,
    args: [...rest, program, ...args],
    env: { ...carried, VARIABLES: `-- ${names.join(' ')}`, PATH: '/usr/bin:/bin' },
  };
}

const readConfig = ({ hidden, visible }: Profile) => ({
  denyOnly: [],
  literalDenyOnly: hidden,
  literalAllowWithinDeny: visible,
});

/** The words before a program's own that confine it with bubblewrap. An online one must start in a private network. */
export async function linuxWords(profile: Profile, bwrapPath: string): Promise<string[]> {
  const script = await wrapCommandWithSandboxLinux({
    ...SHELL,
    bwrapPath,
    needsNetworkRestriction: !profile.online,
    // The machine's own sockets are hidden instead.
    allowAllUnixSockets: true,
    readConfig: readConfig(profile),
    maskedFileBinds: profile.standIns,
    writeConfig: {
      allowOnly: [],
      literalAllowOnly: profile.writable,
      denyWithinAllow: [],
      literalDenyWithinAllow: profile.readOnly,
      // On Linux this widens nothing. It turns off the library's own list, which is relative to the editor's folder.
      allowByDefault: true,
    },
  });
  return asWords(withHiddenFoldersReadOnly(script, profile));
}

/** The library hides a folder behind an empty one, where a write would seem to succeed and then vanish. */
function withHiddenFoldersReadOnly(script: string, { hidden, visible, writable }: Profile): string {
  const folders = [...new Set(hidden)].filter((each) => fs.statSync(each, { throwIfNoEntry: false })?.isDirectory());
  const outermost = folders.filter(
    (each) =>
      ![...visible, ...writable].includes(each) && !folders.some((other) => other !== each && isWithin(each, other)),
  );
  const afterMounts = script.lastIndexOf(' --dev /dev ');
  const remounts = quote(outermost.flatMap((folder) => ['--remount-ro', folder]));
  return `${script.slice(0, afterMounts)} ${remounts}${script.slice(afterMounts)}`;
}

/** Sockets come and go, and bubblewrap gives up on one that goes between the survey and the start. */
export function lostMountPoint({ hidden, readOnly }: Profile, output: string): boolean {
  if (!/^bwrap: Can't .*\n$/.test(output)) return false;
  return [...hidden, ...readOnly].some((each) => output.includes(`${each}:`) && !fs.existsSync(each));
}

/** The same with Seatbelt, which takes patterns, and so guards a name at every depth before it exists. */
export function macWords(
  profile: Profile,
  roots: string[],
  temporary: string,
  proxyPort: number | undefined,
): string[] {
  const names = SENSITIVE_NAMES.flatMap((name) => (name === '.git' ? ['.git/hooks', '.git/config'] : name));
  const script = wrapCommandWithSandboxMacOS({
    ...SHELL,
    needsNetworkRestriction: true,
    httpProxyPort: profile.online ? proxyPort : undefined,
    allowLocalBinding: profile.online,
    allowUnixSockets: [temporary],
    readConfig: readConfig(profile),
    writeConfig: {
      allowOnly: getDefaultWritePaths().filter((device) => device.startsWith('/dev/')),
      literalAllowOnly: profile.writable,
      denyWithinAllow: roots.flatMap((root) => names.map((name) => `${root}/**/${name}`)),
      literalDenyWithinAllow: profile.readOnly,
    },
  });
  return asWords(script);
}
