import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { errorText } from '../base/errors';
import { commandEnvironment } from '../process/environment';
import { limitRate } from '../process/limit-rate';
import { outputPipe } from '../process/output-pipe';
import { startProcess } from '../process/supervisor';
import type { ConfinedCommand } from './confine/types';
import { invocation, outputEncoding } from './invocation';

/** How long the output may stay open once the shell has gone. */
const DRAIN_MS = 500;

export interface ShellRequest {
  command: string;
  shell: string;
  cwd: string;
  signal: AbortSignal;
  /** The variables of the user's terminal, and the value of `files.encoding`. */
  variables?: NodeJS.ProcessEnv;
  encoding?: string;
  confined?: ConfinedCommand;
  /** It may run for hours, so a flood of output is read slowly. */
  inBackground?: boolean;
}

export interface Exit {
  code?: number;
  signal?: string;
  /** Whether the request's signal ended it. */
  stopped: boolean;
  /** Whether something that it started still held its output open after it ended. */
  leftovers: boolean;
}

export async function runShell(request: ShellRequest, onOutput: (text: string) => void): Promise<Exit> {
  const { command, shell, cwd, signal } = request;
  const encoding = outputEncoding(shell, request.encoding ?? 'utf8');
  const { args, verbatim } = invocation(shell, command, encoding);
  const plain = { program: shell, args, env: commandEnvironment(process.env, process.platform, request.variables) };
  const launch = request.confined?.wrap(plain) ?? plain;
  const pipe = await outputPipe();
  const shellProcess = await startProcess(launch.program, launch.args, {
    cwd,
    env: launch.env,
    stdio: ['ignore', pipe?.writer ?? 'pipe', pipe?.writer ?? 'pipe'],
    windowsVerbatimArguments: verbatim,
  })
    .catch((cause: unknown) => {
      pipe?.reader.destroy();
      throw new Error(`The shell ${shell} did not start: ${errorText(cause)}`, { cause });
    })
    // The output ends only once every copy of this end is closed.
    .finally(() => pipe?.writer.destroy());
  const { child, exited } = shellProcess;
  const outputs = [pipe?.reader, child.stdout, child.stderr].flatMap((output) => output ?? []);
  for (const output of outputs) {
    const decoder = new TextDecoder(encoding);
    output.on('data', (bytes: Buffer) => onOutput(decoder.decode(bytes, { stream: true })));
    if (request.inBackground) limitRate(output, () => shellProcess.isRunning());
  }
  const drained = Promise.allSettled(outputs.map((output) => finished(output)));

  const listening = new AbortController();
  try {
    if (!signal.aborted) await Promise.race([exited, once(signal, 'abort', { signal: listening.signal })]);
    const stopped = shellProcess.isRunning();
    if (stopped) await shellProcess.end();
    // The extra turn lets output be read that arrived while the event loop was too busy to see it in time.
    const late = delay(DRAIN_MS, undefined, { ref: false }).then(() => nextTurn(true));
    const leftovers = await Promise.race([Promise.all([exited, drained]).then(() => false), late]);
    if (leftovers && !stopped) await shellProcess.end();
    return { code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined, stopped, leftovers };
  } finally {
    listening.abort();
    shellProcess.release();
    for (const output of outputs) output.destroy();
  }
}
