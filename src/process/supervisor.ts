import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import spawnCommand from 'cross-spawn';
import { endTree } from './process-tree';
import { endGroupWithHost, endTreeOnExit } from './watchdog';

export interface ProcessOptions extends Pick<SpawnOptions, 'cwd' | 'stdio' | 'windowsVerbatimArguments'> {
  /** All of the environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  /** It starts no other process and ends soon by itself, so it needs no process group and no watchdog. */
  alone?: boolean;
  /** The program may be a script such as npx.cmd, which Windows can start only through cmd.exe. */
  mayBeScript?: boolean;
}

export interface Supervised {
  child: ChildProcess;
  /** Resolves when the process has exited, though something that it started may still hold its output open. */
  exited: Promise<void>;
  isRunning(): boolean;
  /** Ends the process and all that it started. */
  end(): Promise<void>;
  /** Calls off the watchdog. Until then, all that the process started ends with the extension host. */
  release(): void;
}

const supervised = new Set<Supervised>();

/** For a window that closes: resolves when all that was started, and all that this started, has ended. */
export async function endAllProcesses(): Promise<void> {
  await Promise.all([...supervised].map((each) => each.end()));
}

/**
 * On Windows, cross-spawn takes whatever it cannot find through cmd.exe, which cuts an argument at its first line
 * break. It cannot find an app from the Store, whose execution alias fails `stat`. Node starts such an alias directly.
 */
export function needsCrossSpawn(program: string, args: string[]): boolean {
  return !/\.(exe|com)$/i.test(program) && !args.some((arg) => /[\r\n]/.test(arg));
}

/** Starts a command's shell, ripgrep or an MCP server. Rejects with the system's error if it does not start. */
export async function startProcess(program: string, args: string[], options: ProcessOptions): Promise<Supervised> {
  const { alone = false, mayBeScript = false, ...rest } = options;
  // A session of its own has no terminal to prompt on, and can be signalled as one. On Windows it would open a console.
  const grouped = !alone && process.platform !== 'win32';
  const start = mayBeScript && needsCrossSpawn(program, args) ? spawnCommand : spawn;
  const child = start(program, args, { ...rest, detached: grouped, windowsHide: true });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = (await once(child, 'error')) as [Error];
    // The system blames the program for a missing folder too.
    throw rest.cwd === undefined || existsSync(rest.cwd) ? error : new Error(`there is no folder ${String(rest.cwd)}`);
  }
  const exited = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const guard = () => (grouped ? endGroupWithHost(pid) : endTreeOnExit(pid, isRunning));
  const callOff = alone ? undefined : guard();
  const started: Supervised = {
    child,
    exited,
    isRunning,
    async end() {
      if (alone) child.kill();
      // Windows soon gives a finished process's id to another.
      else if (grouped || isRunning()) await endTree(pid);
    },
    release() {
      supervised.delete(started);
      callOff?.();
    },
  };
  if (!alone) supervised.add(started);
  return started;
}
