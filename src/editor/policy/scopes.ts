import * as vscode from 'vscode';
import type { Scope } from '../../policy/policy';
import { settingNames } from '../../policy/settings/descriptors';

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

const settingsFile = (folder: vscode.WorkspaceFolder) =>
  vscode.Uri.joinPath(folder.uri, '.vscode', 'settings.json').fsPath;

/** Each scope's own values. VS Code would let the narrowest scope win, but here any scope can tighten. */
export function readScopes(): Scope[] {
  const { workspaceFile, workspaceFolders = [] } = vscode.workspace;
  const remote = valuesOf('globalRemoteValue');
  const merged = Object.entries(valuesOf('globalValue')).filter(([name]) => !(name in remote));
  const [first] = workspaceFolders;
  return [
    {
      kind: 'user',
      label: 'User settings',
      values: { ...Object.fromEntries(merged), ...valuesOf('globalLocalValue') },
    },
    { kind: 'remote', label: 'Remote settings', values: remote },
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
