import fs from 'node:fs/promises';
import { errorText } from '../../base/errors';
import { count, oneLine, tail } from '../../base/text';
import type { ConfinementLevel } from '../../policy/commands/confinement';
import type { PathUse } from '../../policy/permissions/effect';
import type { ConfinedCommand } from '../../shell/confine/types';
import { runShell, type Exit } from '../../shell/run-shell';
import { confirmPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import type { CallContext, ToolOutput } from '../tool';
import { blockedText } from './confine';
import { Capture, cleanOutput, LiveOutput, withoutControls } from './output-capture';

/** How often a confined command is started, if what it was to be kept from keeps vanishing. */
const STARTS = 3;
const OPENING_CHARS = 5000;

export interface CommandCall {
  command: string;
  /** What the shell is given for it. */
  script: string;
  shell: string;
  cwd: PathUse;
  /** Undefined for no limit. */
  seconds: number | undefined;
  level: ConfinementLevel;
}

export async function runToEnd(workspace: Workspace, call: CommandCall, context: CallContext) {
  await confirmFolder(call.cwd, context.signal);
  const { capture, abort, ended, newlyBlocked } = start(workspace, call, context, (text) =>
    context.progress(cleanOutput(tail(text, CAPS.liveCardChars))),
  );
  const stop = () => abort('The user stopped the command.');
  context.signal.addEventListener('abort', stop);
  const { status, exitCode, meta, reason } = await ended.finally(() =>
    context.signal.removeEventListener('abort', stop),
  );
  const output = capture.take(context.cutOutputs);
  const blocked = newlyBlocked(output);
  return {
    content: `${output || '[No output]'}\n[${status}]${blockedText(blocked)}`,
    // What a command reads cannot be seen.
    files: [],
    isError: exitCode !== 0,
    ...(exitCode === undefined && { reason }),
    title: `Ran ${commandTitle(call.command, call.cwd)}`,
    meta: marked(call, meta),
    exitCode,
    blocked,
  };
}

export async function runInBackground(
  workspace: Workspace,
  call: CommandCall,
  context: CallContext,
): Promise<ToolOutput> {
  await confirmFolder(call.cwd, context.signal);
  const id = context.background.add(() => {
    const { capture, abort, ended, newlyBlocked } = start(workspace, call, context);
    return {
      command: call.command,
      ended: ended.then(({ status }) => status, errorText),
      abort,
      hasOutput: () => !capture.isEmpty(),
      takeOutput() {
        const output = capture.take(context.cutOutputs);
        return output + blockedText(newlyBlocked(output));
      },
    };
  });
  return {
    content: `Started in the background with id ${id}. The command_output tool reads its output or stops it.`,
    files: [],
    title: `Started ${commandTitle(call.command, call.cwd)}`,
    meta: marked(call, 'in the background'),
  };
}

/** Models often begin with a `cd` to the folder that they are in, which would fill a card's one line. */
export function commandTitle(command: string, cwd: PathUse): string {
  const [opening = '', , folder] = /^\s*cd\s+(["']?)(.+?)\/?\1\s*&&(?=\s*\S)/.exec(command.slice(0, 1000)) ?? [];
  return oneLine(folder === cwd.named || folder === cwd.real ? command.slice(opening.length) : command, 100);
}

const marked = ({ level }: CommandCall, meta: string) => (level === 'none' ? meta : `confined · ${meta}`);

async function confirmFolder(cwd: PathUse, signal: AbortSignal): Promise<void> {
  await confirmPath(cwd);
  const stats = await fs.stat(cwd.real).catch(() => undefined);
  if (!stats?.isDirectory()) throw new Error(`The command did not run: there is no folder ${cwd.shown}.`);
  signal.throwIfAborted();
}

/** Without `show`, it is a background command. */
function start(
  workspace: Workspace,
  { command, script, shell, cwd, seconds, level }: CommandCall,
  { confinement, callId, cutOutputs }: CallContext,
  show?: (text: string) => void,
) {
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

  let confined: ConfinedCommand | undefined;
  const told = new Set<string>();
  function newlyBlocked(output: string): string[] {
    const blocked = confined?.blocked(output).filter((each) => !told.has(each)) ?? [];
    for (const each of blocked) told.add(each);
    return blocked;
  }

  async function run(startsLeft: number): Promise<Exit> {
    if (level !== 'none') confined = await confinement.begin({ callId, command, level, background: !show });
    const request = { command: script, shell, cwd: cwd.real, signal, confined, inBackground: !show };
    let opening = '';
    const exit = await runShell({ ...request, ...workspace.commandSettings(cwd) }, (text) => {
      if (opening.length < OPENING_CHARS) opening += text;
      capture.add(text);
      live.add(text);
    });
    if (exit.stopped || startsLeft === 1 || !confined?.failedToStart(opening)) return exit;
    await confined.end();
    confined = undefined;
    capture.take(cutOutputs);
    return run(startsLeft - 1);
  }

  async function finish() {
    let status = 'The command did not start.';
    try {
      const exit = await run(STARTS);
      status = exit.stopped ? String(signal.reason) : describeExit(exit);
      const exitCode = exit.stopped ? undefined : exit.code;
      const stopped = status === timeout ? 'timed out' : 'stopped';
      const meta = exit.stopped ? stopped : (exit.signal ?? `exit ${exitCode ?? '?'}`);
      const why = status === timeout ? `It timed out after ${count(seconds ?? 0, 'second')}.` : 'You stopped it.';
      return { status, exitCode, meta, reason: exit.stopped ? why : `It was ended by ${exit.signal ?? 'a signal'}.` };
    } finally {
      clearTimeout(timer);
      live.flush();
      terminal.end(status);
      await confined?.end();
    }
  }
  return { capture, abort, newlyBlocked, ended: finish() };
}

function describeExit({ code, signal, leftovers }: Exit): string {
  const status = code === undefined ? `Ended by ${signal ?? 'a signal'}` : `Exit code ${code}`;
  return leftovers ? `${status}. It left processes running that held its output open; they were told to end.` : status;
}
