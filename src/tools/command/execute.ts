import fs from 'node:fs/promises';
import { errorText } from '../../base/errors';
import { count, oneLine, tail } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import { runShell, type Exit } from '../../shell/run-shell';
import { confirmPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import type { CallContext, ToolOutput } from '../tool';
import { Capture, cleanOutput, LiveOutput, withoutControls } from './output-capture';

export interface CommandCall {
  command: string;
  shell: string;
  cwd: PathUse;
  /** Undefined for no limit. */
  seconds: number | undefined;
}

export async function runToEnd(workspace: Workspace, call: CommandCall, context: CallContext) {
  await confirmFolder(call.cwd, context.signal);
  const { capture, abort, ended } = start(workspace, call, (text) =>
    context.progress(cleanOutput(tail(text, CAPS.liveCardChars))),
  );
  const stop = () => abort('The user stopped the command.');
  context.signal.addEventListener('abort', stop);
  const { status, exitCode, meta } = await ended.finally(() => context.signal.removeEventListener('abort', stop));
  const content = `${capture.take(context.cutOutputs) || '[No output]'}\n[${status}]`;
  return { content, isError: exitCode !== 0, title: `Ran ${oneLine(call.command, 100)}`, meta, exitCode };
}

export async function runInBackground(
  workspace: Workspace,
  call: CommandCall,
  context: CallContext,
): Promise<ToolOutput> {
  await confirmFolder(call.cwd, context.signal);
  const id = context.background.add(() => {
    const { capture, abort, ended } = start(workspace, call);
    return {
      command: call.command,
      ended: ended.then(({ status }) => status, errorText),
      abort,
      hasOutput: () => !capture.isEmpty(),
      takeOutput: () => capture.take(context.cutOutputs),
    };
  });
  return {
    content: `Started in the background with id ${id}. The command_output tool reads its output or stops it.`,
    title: `Started ${oneLine(call.command, 100)}`,
    meta: 'in the background',
  };
}

async function confirmFolder(cwd: PathUse, signal: AbortSignal): Promise<void> {
  await confirmPath(cwd);
  const stats = await fs.stat(cwd.real).catch(() => undefined);
  if (!stats?.isDirectory()) throw new Error(`The command did not run: there is no folder ${cwd.shown}.`);
  signal.throwIfAborted();
}

function start(workspace: Workspace, { command, shell, cwd, seconds }: CommandCall, show?: (text: string) => void) {
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (reason: string) => controller.abort(reason);
  const terminal = workspace.showCommand(withoutControls(command), () =>
    abort('The user stopped the command in the terminal.'),
  );
  const timeout = seconds && `Timed out after ${count(seconds, 'second')}; timeout_seconds allows longer.`;
  const timer = seconds && setTimeout(() => controller.abort(timeout), seconds * 1000);
  const capture = new Capture();
  const live = new LiveOutput((text) => {
    terminal.write(text);
    show?.(text);
  });

  async function finish() {
    let status = 'The command did not start.';
    try {
      const exit = await runShell(
        { command, shell, cwd: cwd.real, signal, ...workspace.commandSettings(cwd) },
        (text) => {
          capture.add(text);
          live.add(text);
        },
      );
      status = exit.stopped ? String(signal.reason) : describeExit(exit);
      const exitCode = exit.stopped ? undefined : exit.code;
      const stopped = status === timeout ? 'timed out' : 'stopped';
      const meta = exit.stopped ? stopped : (exit.signal ?? `exit ${exitCode ?? '?'}`);
      return { status, exitCode, meta };
    } finally {
      clearTimeout(timer);
      live.flush();
      terminal.end(status);
    }
  }
  return { capture, abort, ended: finish() };
}

function describeExit({ code, signal, leftovers }: Exit): string {
  const status = code === undefined ? `Ended by ${signal ?? 'a signal'}` : `Exit code ${code}`;
  return leftovers ? `${status}. It left processes running that held its output open; they were told to end.` : status;
}
