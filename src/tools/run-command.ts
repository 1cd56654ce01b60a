import fs from 'node:fs/promises';
import os from 'node:os';
import * as z from 'zod';
import { count, oneLine } from '../conversation/text';
import type { PathUse } from '../policy/effect';
import type { Exit } from '../shell/process';
import { confirmPath, resolvePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { CAPS, tail } from './caps';
import { Capture, cleanOutput, LiveOutput, withoutControls } from './command-output';
import { pathInput } from './inputs';
import { defineTool, type CallContext, type Tool, type ToolOutput } from './tool';

const DEFAULT_SECONDS = 600;

interface Call {
  command: string;
  shell: string;
  cwd: PathUse;
  seconds: number;
}

export function runCommand(workspace: Workspace): Tool {
  return defineTool({
    name: 'run_command',
    description:
      "Runs a command in a new shell on the user's machine and waits for it to end. It gets no input. " +
      'Use the file tools to read, search and edit.',
    readOnly: false,
    input: z.object({
      command: z.string().min(1).max(100_000),
      cwd: pathInput.optional().describe('Default: the first workspace folder'),
      timeout_seconds: z.number().positive().max(86_400).optional().describe(`Default: ${DEFAULT_SECONDS}`),
    }),
    async prepare({ command, cwd: folder, timeout_seconds: seconds = DEFAULT_SECONDS }, context) {
      if (command.includes('\0')) throw new Error('A command cannot contain a NUL character.');
      const roots = workspace.roots();
      const cwd = await resolvePath(roots, folder ?? roots[0]?.path ?? os.homedir());
      const shell = workspace.shell();
      const { parseCommand } = await import('../shell/parse');
      return {
        effect: { kind: 'command', command, parsed: await parseCommand(command, shell, workspace.grammars), cwd },
        summary: `Run ${oneLine(command, 100)}`,
        detail: commandDetail(command, cwd),
        run: () => run(workspace, { command, shell, cwd, seconds }, context),
      };
    },
  });
}

function commandDetail(command: string, cwd: PathUse) {
  return { type: 'command', command, ...(cwd.shown !== '.' && { cwd: cwd.shown }) } as const;
}

async function run(workspace: Workspace, call: Call, context: CallContext): Promise<ToolOutput> {
  const { command, shell, cwd, seconds } = call;
  const { runProcess } = await import('../shell/process');
  await confirmPath(cwd);
  const stats = await fs.stat(cwd.real).catch(() => undefined);
  if (!stats?.isDirectory()) throw new Error(`The command did not run: there is no folder ${cwd.shown}.`);
  context.signal.throwIfAborted();

  const own = new AbortController();
  const terminal = workspace.showCommand(withoutControls(command), () =>
    own.abort('The user stopped the command in the terminal.'),
  );
  const timeout = `Timed out after ${count(seconds, 'second')}; timeout_seconds allows longer.`;
  const timer = setTimeout(() => own.abort(timeout), seconds * 1000);
  const capture = new Capture();
  const live = new LiveOutput((text) => {
    terminal.write(text);
    context.progress(cleanOutput(tail(text, CAPS.liveCardChars)));
  });
  let status = 'The command did not start.';
  try {
    const signal = AbortSignal.any([context.signal, own.signal]);
    const exit = await runProcess({ command, shell, cwd: cwd.real, signal }, (text) => {
      capture.add(text);
      live.add(text);
    });
    const stopped = own.signal.aborted ? String(own.signal.reason) : 'The user stopped the command.';
    status = exit.stopped ? stopped : describeExit(exit);
    const exitCode = exit.stopped ? undefined : exit.code;
    return {
      content: `${capture.finish() || '[No output]'}\n[${status}]`,
      isError: exitCode !== 0,
      title: `Ran ${oneLine(command, 100)}`,
      meta: exitCode === undefined ? (status === timeout ? 'timed out' : 'stopped') : `exit ${exitCode}`,
      detail: { ...commandDetail(command, cwd), exitCode },
    };
  } finally {
    clearTimeout(timer);
    live.flush();
    terminal.end(status);
  }
}

function describeExit({ code, signal, leftovers }: Exit): string {
  const status = code === undefined ? `Ended by ${signal ?? 'a signal'}` : `Exit code ${code}`;
  return leftovers ? `${status}. It left processes running that held its output open; they were told to end.` : status;
}
