import type { Workspace } from './workspace';

const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'Windows', darwin: 'macOS', linux: 'Linux' };

/** PowerShell 7 is pwsh. The one that comes with Windows is older, which its path does not tell a model. */
function shellAdvice(shell: string): string {
  return /(^|[\\/])powershell(\.exe)?$/i.test(shell)
    ? ' That is Windows PowerShell 5.1, which has no && or ||: write `a; if ($?) { b }`.'
    : '';
}

/** What the model needs in order to write paths and commands. */
export function describeEnvironment(workspace: Workspace, platform = process.platform): string {
  const machine = `Platform: ${PLATFORMS[platform] ?? platform}. Shell: ${workspace.shell()}.${shellAdvice(workspace.shell())}`;
  const roots = workspace.roots();
  const [first] = roots;
  if (!first) return `${machine}\nNo folder is open. Paths must be absolute, and commands start in the home folder.`;
  if (roots.length === 1) return `${machine}\nWorkspace folder: ${first.path}. Paths are relative to it.`;
  return [
    machine,
    `Workspace folders: ${roots.map(({ name, path }) => `${name} (${path})`).join(', ')}.`,
    `Paths begin with the folder's name, as in ${first.name}/src. Commands start in ${first.name} unless given a cwd.`,
  ].join('\n');
}
