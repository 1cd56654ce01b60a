import fs from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { errorCode, errorText } from '../../base/errors';
import type { Scope } from '../../policy/policy';
import { adminScope } from '../../policy/settings/settings-file';

/** The system-wide file, and any that OUTRIDER_POLICY_FILE names. The second adds to the first and cannot replace it. */
export function adminFiles(platform = process.platform, env = process.env): string[] {
  // A user can point %ProgramData% elsewhere, so its usual place counts as well.
  const windows = ['C:\\ProgramData', env.ProgramData].flatMap((folder) =>
    folder ? path.win32.join(folder, 'Outrider', 'policy.json') : [],
  );
  const posix =
    platform === 'darwin' ? '/Library/Application Support/Outrider/policy.json' : '/etc/outrider/policy.json';
  const named = env.OUTRIDER_POLICY_FILE ? [env.OUTRIDER_POLICY_FILE] : [];
  return [...new Set([...(platform === 'win32' ? windows : [posix]), ...named])];
}

export async function readAdminScopes(): Promise<Scope[]> {
  return (await Promise.all(adminFiles().map(readAdminFile))).flat();
}

async function readAdminFile(file: string): Promise<Scope[]> {
  try {
    return [adminScope(file, await vscode.workspace.decode(await fs.readFile(file)))];
  } catch (error) {
    // A link to a missing file, as on a share that is down, is a policy that exists and cannot be read.
    const absent = errorCode(error) === 'ENOENT' && !(await fs.lstat(file).catch(() => undefined));
    return absent && file !== process.env.OUTRIDER_POLICY_FILE
      ? []
      : [{ ...adminScope(file, '{}'), unreadable: errorText(error) }];
  }
}
