import * as vscode from 'vscode';
import type { Scope } from '../../policy/policy';
import { settingNames } from '../../policy/settings/descriptors';
import { mayBeOurs, ownSettings } from '../../policy/settings/settings-file';

/** `globalValue` merges the local and the remote user's values. The two apart are present, though untyped. */
type Layer = 'globalValue' | 'globalLocalValue' | 'globalRemoteValue' | 'workspaceValue' | 'workspaceFolderValue';

function valuesOf(layer: Layer, folder?: vscode.Uri): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration('outrider', folder ?? null);
  const pairs = settingNames.map((name): [string, unknown] => {
    const layers: Partial<Record<Layer, unknown>> | undefined = configuration.inspect(name);
    return [name, layers?.[layer]];
  });
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}

/** The editor also keeps the keys that no extension has declared. */
function strayUserKeys(): string[] {
  const all = vscode.workspace.getConfiguration();
  const sections = Object.keys(all)
    .filter(mayBeOurs)
    .map((section): [string, unknown] => {
      const layers: Partial<Record<Layer, unknown>> | undefined = all.inspect(section);
      return [section, layers?.globalLocalValue];
    });
  return ownSettings(Object.fromEntries(sections)).strayKeys;
}

const settingsFile = (folder: vscode.WorkspaceFolder) =>
  vscode.Uri.joinPath(folder.uri, '.vscode', 'settings.json').fsPath;

/**
 * Each scope's own values. VS Code would let the narrowest scope win, but here any scope can tighten.
 * No API names the user's and the remote settings files, but they lie at fixed places above `globalStorage`.
 */
export function readScopes(globalStorage: vscode.Uri): Scope[] {
  const { workspaceFile, workspaceFolders = [] } = vscode.workspace;
  const remote = valuesOf('globalRemoteValue');
  const merged = Object.entries(valuesOf('globalValue')).filter(([name]) => !(name in remote));
  const [first] = workspaceFolders;
  const above = (relative: string) => vscode.Uri.joinPath(globalStorage, relative).fsPath;
  return [
    {
      kind: 'user',
      label: 'User settings',
      file: above('../../settings.json'),
      strayKeys: strayUserKeys(),
      values: { ...Object.fromEntries(merged), ...valuesOf('globalLocalValue') },
    },
    {
      kind: 'remote',
      label: 'Remote settings',
      file: vscode.env.remoteName && above('../../../Machine/settings.json'),
      values: remote,
    },
    {
      kind: 'workspace',
      label: 'Workspace settings',
      file: workspaceFile?.fsPath ?? (first && settingsFile(first)),
      values: valuesOf('workspaceValue'),
    },
    // Without a workspace file, the one folder's settings are the workspace's.
    ...(workspaceFile ? workspaceFolders : []).map((folder): Scope => ({
      kind: 'folder',
      label: `Folder settings (${folder.name})`,
      file: settingsFile(folder),
      values: valuesOf('workspaceFolderValue', folder.uri),
    })),
  ];
}
