import os from 'node:os';
import * as z from 'zod';
import { ESCAPE } from '../../shell/confine/blocked';
import { resolvePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { pathInput } from '../inputs';
import { defineTool, type Tool } from '../tool';
import { planConfinement } from './confine';
import { enteredFolders } from './entered-folders';
import { commandTitle, runInBackground, runToEnd } from './execute';

const DEFAULT_SECONDS = 600;

export function runCommand(workspace: Workspace): Tool {
  return defineTool({
    name: 'run_command',
    description:
      "Runs a command in a new shell on the user's machine and waits for it to end. It gets no input. " +
      'Use the file tools to read, search and edit. A confined command writes only in the workspace and $TMPDIR, ' +
      'cannot read secrets, and reaches hosts through a proxy that asks the user.',
    readOnly: false,
    input: z.object({
      command: z.string().min(1).max(100_000),
      cwd: pathInput.optional().describe('Default: the first workspace folder'),
      timeout_seconds: z.number().positive().max(86_400).optional().describe(`Default: ${DEFAULT_SECONDS}`),
      background: z.boolean().optional().describe('For servers and watchers: returns at once, no default timeout'),
      unconfined: z.boolean().optional().describe('Only if confinement blocked what it needs. Asks the user'),
    }),
    async prepare({ command, cwd: folder, timeout_seconds: seconds, background, unconfined }, context) {
      if (command.includes('\0')) throw new Error('A command cannot contain a NUL character.');
      const roots = workspace.roots();
      const cwd = await resolvePath(roots, folder ?? roots[0]?.path ?? os.homedir());
      const shell = workspace.shell();
      const { parseCommand, scriptFor } = await import('../../shell/parse');
      const parsed = await parseCommand(command, shell, workspace.grammars);
      const script = await scriptFor(command, shell, workspace.grammars);
      const entered = await enteredFolders(roots, { command, parsed, cwd });
      const confinement = await planConfinement(context, unconfined);
      const detail = { type: 'command', command, ...(cwd.shown !== '.' && { cwd: cwd.shown }) } as const;
      return {
        effect: {
          kind: 'command',
          ...confinement.escape,
          command,
          parsed,
          cwd,
          entered,
        },
        summary: `Run ${commandTitle(command, cwd)}${background ? ' in the background' : ''}`,
        detail,
        async run() {
          const level = confinement.level();
          const shown = level === 'none' ? detail : { ...detail, confined: true };
          if (background)
            return {
              ...(await runInBackground(workspace, { command, script, shell, cwd, seconds, level }, context)),
              detail: shown,
            };
          const call = { command, script, shell, cwd, seconds: seconds ?? DEFAULT_SECONDS, level };
          const { exitCode, blocked, ...output } = await runToEnd(workspace, call, context);
          return {
            ...output,
            detail: {
              ...shown,
              exitCode,
              ...(blocked.length > 0 && { blocked: blocked.filter((line) => line !== ESCAPE) }),
            },
          };
        },
      };
    },
  });
}
