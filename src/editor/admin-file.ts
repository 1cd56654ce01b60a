import fs from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { adminScope } from '../policy/settings-file';
import type { Scope } from '../policy/policy';
import { errorCode } from '../store/lock';

/** The system-wide file, and any that OUTRIDER_POLICY_FILE names. The second adds to the first and cannot replace it. */
export function adminFiles(platform = process.platform, env = process.env): string[] {
  const system =
    platform === 'win32'
      ? path.win32.join(env.ProgramData ?? 'C:\\ProgramData', 'Outrider', 'policy.json')
      : `${platform === 'darwin' ? '/Library/Application Support/Outrider' : '/etc/outrider'}/policy.json`;
  return env.OUTRIDER_POLICY_FILE ? [system, env.OUTRIDER_POLICY_FILE] : [system];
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
    return absent ? [] : [{ ...adminScope(file, '{}'), unreadable: errorText(error) }];
  }
}
