import path from 'node:path';
import { oneLine } from '../../base/text';

export interface Evidence {
  output: string;
  planMode: boolean;
  /** Whether the policy lets a command run unconfined at all. */
  mayEscape: boolean;
  hidden: string[];
  readOnly: string[];
  /** Why, for each host. */
  refused: ReadonlyMap<string, string>;
  /** Sensitive paths that the command made, each with the name that it was given instead, if it was. */
  made: { named: string; aside?: string }[];
}

/** For the model alone. The user is shown the other lines too. */
export const ESCAPE = 'If the command needs that, run it again with unconfined: true, which asks the user.';

const SHOWN = 5;
const WRITE = /^.*(Read-only file system|EROFS|Operation not permitted|EPERM).*$/im;
const BUSY = /^.*(resource busy|EBUSY|Is a directory|EISDIR).*$/gim;
const READ = /^.*(Permission denied|EACCES|No such file|ENOENT|Operation not permitted|EPERM).*$/gim;
const DIRECT = /Network is unreachable|ENETUNREACH|EAI_AGAIN|Could not resolve host|failure in name resolution/i;
const LOCAL = /Connection refused|ECONNREFUSED|Failed to connect to|Cannot connect to the Docker daemon/i;

const mentions = (line: string, file: string) =>
  line.split(/[\s'"‘’`:/,()]+/).includes(path.basename(file)) || line.includes(file);

/**
 * What confinement blocked, and how to allow it. The proxy knows what it refused. The kernel tells only the command, so
 * the rest is read from the command's complaints.
 */
export function explainBlocked(evidence: Evidence): string[] {
  const hosts = [...evidence.refused].map(([host, reason]) => `Blocked a connection to ${host}. ${reason}`);
  const made = evidence.made.map(({ named, aside }) =>
    aside === undefined
      ? `${named} appeared while the command ran. It can grant permissions or run code, so check it.`
      : `Blocked ${named}, which can grant permissions or run code. It is now named ${path.basename(aside)}.`,
  );
  const local = [...made.slice(0, SHOWN), ...complaints(evidence)];
  const escape = local.length > 0 && evidence.mayEscape;
  return [...hosts.slice(0, SHOWN), ...local, ...(escape ? [ESCAPE] : [])];
}

function complaints({ output, planMode, hidden, readOnly, refused }: Evidence): string[] {
  const naming = (pattern: RegExp, files: string[]) =>
    output.match(pattern)?.flatMap((line) => files.find((file) => mentions(line, file)) ?? [])[0];
  const found: string[] = [];
  const secret = naming(READ, hidden);
  if (secret !== undefined) {
    found.push(`${secret} is hidden from confined commands, as a secret or by outrider.permissions.denyPaths.`);
  }
  const write = WRITE.exec(output)?.[0];
  const guarded = readOnly.find((file) => mentions(write ?? '', file)) ?? naming(BUSY, [...readOnly, ...hidden]);
  if (planMode && write !== undefined) found.push('Blocked a write. In Plan mode, commands only read.');
  else if (guarded !== undefined) found.push(`Blocked a change to ${guarded}, which confined commands may not change.`);
  else if (write !== undefined && secret === undefined) {
    found.push(
      `Probably blocked a write: "${oneLine(write, 200)}". A confined command writes only in the workspace, ` +
        '$TMPDIR and outrider.commands.writablePaths.',
    );
  }
  if (refused.size > 0) return found;
  if (planMode && (DIRECT.test(output) || LOCAL.test(output))) found.push('Commands have no network in Plan mode.');
  else if (DIRECT.test(output)) {
    found.push(
      'Probably blocked a direct connection. A confined command reaches other hosts only through $HTTPS_PROXY.',
    );
  } else if (LOCAL.test(output) && process.platform === 'linux') {
    found.push(
      "Confined commands have a localhost of their own, and cannot reach the machine's sockets. To reach a port of " +
        'the machine, localhost:<port> must be in outrider.commands.allowedHosts.',
    );
  }
  return found;
}
