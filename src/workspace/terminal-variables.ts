import os from 'node:os';
import path from 'node:path';
import type { Root } from './workspace';

interface Surroundings {
  /** The folder that the command runs in, or else the first. */
  root: Root | undefined;
  roots: Root[];
  environment: NodeJS.ProcessEnv;
  setting(name: string): unknown;
}

/** Reads a `terminal.integrated.env.*` setting as the terminal does: `${…}` is filled in, and null removes a variable. */
export function terminalVariables(setting: unknown, around: Surroundings): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(typeof setting === 'object' ? (setting ?? {}) : {})) {
    if (value === null) variables[name] = undefined;
    if (typeof value === 'string')
      variables[name] = value.replace(/\$\{([^}]+)\}/g, (all, reference: string) => resolve(reference, around) ?? all);
  }
  return variables;
}

function resolve(reference: string, around: Surroundings): string | undefined {
  const [kind, argument = ''] = reference.split(/:(.*)/s);
  const root = argument ? around.roots.find(({ name }) => name === argument) : around.root;
  switch (kind) {
    case 'env':
      return around.environment[argument] ?? '';
    case 'config': {
      const value = around.setting(argument);
      return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
        ? String(value)
        : undefined;
    }
    case 'workspaceFolder':
    case 'workspaceRoot':
    case 'cwd':
      return root?.path;
    case 'workspaceFolderBasename':
      return root && path.basename(root.path);
    case 'userHome':
      return os.homedir();
    case 'pathSeparator':
    case '/':
      return path.sep;
    default:
      return undefined;
  }
}
