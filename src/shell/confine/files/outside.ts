import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expandReadDenyGlobLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/read-deny-glob.js';
import { properAncestors } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import type { PathRules } from '../../../policy/permissions/path-rules';
import { survey } from './survey';

/** In the home folder. */
const CREDENTIAL_STORES = [
  ...['.ssh', '.gnupg', '.password-store', '.local/share/keyrings', 'Library/Keychains', '.netrc', '.pgpass'],
  ...['.git-credentials', '.config/git/credentials', '.config/gh', '.config/hub', '.config/glab-cli'],
  ...['.aws', '.azure', '.config/gcloud', '.oci', '.kube', '.docker', '.config/containers/auth.json'],
  ...['.vault-token', '.terraform.d/credentials.tfrc.json', '.config/op', '.config/sops', '.my.cnf'],
  ...['.npmrc', '.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml'],
  ...['.config/anthropic', '.claude', '.claude.json', '.codex', '.config/github-copilot', '.config/code-server'],
  ...['.cache/huggingface/token', '.bash_history', '.zsh_history'],
  ...['.mozilla', '.config/google-chrome', '.config/chromium', 'Library/Application Support/Google/Chrome'],
];

/** Where Linux services listen, such as Docker, the desktop's bus and the agents that hold keys. */
const SOCKET_FOLDERS = ['/run', '/var/run', '/mnt/wsl/docker-desktop', '/mnt/wslg'];

export const inHome = (named: string): string => named.replace(/^~(?=\/|$)/, () => os.homedir());

/**
 * What is hidden outside the workspace. The whole disk cannot be searched for a name such as `.env`, so that is looked
 * for where it is likely: in the home folder, and in the folders above the workspace.
 */
export async function secretsOutside(roots: string[], rules: PathRules[]): Promise<string[]> {
  const rooted = rules.flatMap(({ patterns }) => patterns.filter((pattern) => /^~?\//.test(pattern)).map(inHome));
  const above = new Set([os.homedir(), ...roots.flatMap((root) => [...properAncestors(root)])]);
  for (const crowded of ['/', '/tmp', os.tmpdir()]) above.delete(crowded);
  const surveys = await Promise.all([...above].map((folder) => survey(folder, rules, false)));
  return [
    ...CREDENTIAL_STORES.map((store) => path.join(os.homedir(), store)),
    ...rooted.flatMap((pattern) => (/[*?[]/.test(pattern) ? expandReadDenyGlobLinux(pattern, []) : pattern)),
    ...surveys.flatMap(({ denied }) => denied).filter((found) => !roots.some((root) => isWithin(root, found))),
  ];
}

export const isWithin = (inner: string, outer: string): boolean =>
  inner === outer || inner.startsWith(outer === '/' ? outer : `${outer}/`);

/**
 * Commands need socket files of their own, as tsx and Python's multiprocessing do. But a socket on which something
 * outside listens is a way out, so each of those is hidden.
 */
export function machineSockets(): string[] {
  const column = (file: string, pattern: RegExp) =>
    [...fs.readFileSync(file, 'utf8').matchAll(pattern)].map(([, found = '']) => found);
  const bound = column('/proc/net/unix', /^(?:\S+ +){7}(\/.*)$/gm);
  // A socket that is handed into a container is bound in another network, and shows only as a mount.
  const mounted = column('/proc/self/mountinfo', /^(?:\S+ ){3}\/\S+ (\S+)/gm).map((escaped) =>
    escaped.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8))),
  );
  const named = [process.env.SSH_AUTH_SOCK ?? '', process.env.DOCKER_HOST?.replace('unix://', '') ?? ''];
  const elsewhere = [...new Set([...bound, ...mounted, ...named])].filter(
    (file) => file.startsWith('/') && ![...SOCKET_FOLDERS, '/dev'].some((folder) => isWithin(file, folder)),
  );
  return [...SOCKET_FOLDERS, ...elsewhere.filter(isSocket)];
}

function isSocket(file: string): boolean {
  try {
    return fs.statSync(file).isSocket();
  } catch {
    return false;
  }
}
