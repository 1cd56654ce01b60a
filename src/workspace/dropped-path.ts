import { fileURLToPath } from 'node:url';

/**
 * The path of a file that was dragged from the explorer or a tab, such as `file:///c%3A/My%20Work/a.ts`. The editor
 * gives the URI as its window knows it, so in a remote window `file:` means the user's own computer.
 */
export function droppedPath(uri: string, isRemote: boolean, platform = process.platform): string {
  const [, scheme = '', authority = '', path = ''] = /^([\w-]+):\/\/([^/]*)([^?#]*)/.exec(uri) ?? [];
  if (scheme.toLowerCase() !== (isRemote ? 'vscode-remote' : 'file'))
    throw new Error(`${uri} is not a file on the machine that holds the workspace.`);
  return fileURLToPath(`file://${isRemote ? '' : authority}${path}`, { windows: platform === 'win32' });
}
