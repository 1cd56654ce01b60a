import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { commandEnvironment, invocation } from './invocation';
import { outputPipe } from './output-pipe';
import { endTree } from './process-tree';
import { endGroupWithHost } from './watchdog';

/** How long the output may stay open once the shell has gone. */
const DRAIN_MS = 500;

export interface ProcessRequest {
  command: string;
  shell: string;
  cwd: string;
  signal: AbortSignal;
}

export interface Exit {
  code?: number;
  signal?: string;
  /** Whether the request's signal ended it. */
  stopped: boolean;
  /** Whether something that it started still held its output open after it ended. */
  leftovers: boolean;
}

export async function runProcess(request: ProcessRequest, onOutput: (text: string) => void): Promise<Exit> {
  const { command, shell, cwd, signal } = request;
  const { args, verbatim } = invocation(shell, command);
  const grouped = process.platform !== 'win32';
  const pipe = await outputPipe();
  const child = execa(shell, args, {
    cwd,
    env: commandEnvironment(process.env, process.platform),
    extendEnv: false,
    stdin: 'ignore',
    stdout: pipe?.writer ?? 'pipe',
    stderr: pipe?.writer ?? 'pipe',
    buffer: false,
    reject: false,
    // A session of its own has no terminal to prompt on, and can be signalled as one. On Windows it would open a console.
    detached: grouped,
    windowsVerbatimArguments: verbatim,
  });
  // The output ends only once every copy of this end is closed.
  pipe?.writer.destroy();
  const { pid } = child;
  const outputs = [pipe?.reader, child.stdout, child.stderr].flatMap((output) => output ?? []);
  for (const output of outputs) output.setEncoding('utf8').on('data', onOutput);
  const drained = Promise.allSettled(outputs.map((output) => finished(output)));
  if (pid === undefined) throw new Error(`The shell ${shell} did not start: ${(await child).originalMessage ?? ''}`);

  // execa ends a child when this process exits, unless the child is detached.
  const release = grouped ? endGroupWithHost(pid) : undefined;
  const listening = new AbortController();
  try {
    const exited = once(child, 'exit');
    if (!signal.aborted) await Promise.race([exited, once(signal, 'abort', { signal: listening.signal })]);
    const stopped = child.exitCode === null && child.signalCode === null;
    if (stopped) await endTree(pid);
    // The extra turn lets output be read that arrived while the event loop was too busy to see it in time.
    const late = delay(DRAIN_MS, undefined, { ref: false }).then(() => nextTurn(true));
    const leftovers = await Promise.race([Promise.all([child, drained]).then(() => false), late]);
    // Windows soon gives a finished process's id to another.
    if (leftovers && !stopped && grouped) await endTree(pid);
    return { code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined, stopped, leftovers };
  } finally {
    listening.abort();
    release?.();
    for (const output of outputs) output.destroy();
  }
}
