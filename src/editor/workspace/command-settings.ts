import * as vscode from 'vscode';
import type { PathUse } from '../../policy/permissions/effect';
import { locate } from '../../workspace/paths';
import { terminalVariables } from '../../workspace/terminal-variables';
import type { CommandSettings, Root } from '../../workspace/workspace';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'osx' };

export function commandSettings(roots: Root[], cwd: PathUse): CommandSettings {
  const root = locate(roots, cwd.real)?.root ?? roots[0];
  const settings = vscode.workspace.getConfiguration(undefined, root && vscode.Uri.file(root.path));
  const setting = (name: string) => settings.get<unknown>(name);
  const given =
    vscode.workspace.isTrusted && setting(`terminal.integrated.env.${SYSTEMS[process.platform] ?? 'linux'}`);
  return {
    variables: terminalVariables(given, { root, roots, environment: process.env, setting }),
    encoding: settings.get('files.encoding', 'utf8'),
  };
}
