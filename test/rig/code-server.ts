import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import type { Environment, Profile } from './profile';
import type { EditorProgram } from './programs';

const FLAGS = ['--auth=none', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];

export type CodeServer = Awaited<ReturnType<typeof startCodeServer>>;

/** Starts code-server on loopback, by default on a free port. */
export async function startCodeServer(editor: EditorProgram, profile: Profile, env: Environment, port = 0) {
  const child = spawn(editor.executable, [...profile.args, ...FLAGS, `--bind-addr=127.0.0.1:${port}`], {
    env: profile.serverEnvironment(editor, env),
    cwd: profile.home,
    // A process group of its own, so that one signal also ends its extension hosts and terminals.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const kill = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
  };
  process.prependOnceListener('exit', kill); // Before its profile is removed.

  let output = '';
  const timer = setTimeout(kill, 60_000);
  const origin = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    void exited.then(() => reject(new Error(`code-server did not start:\n${output}`)));
  }).finally(() => clearTimeout(timer));

  return {
    origin,
    exited,
    output: () => output,
    /** How the workbench names a file on this server. */
    uri: (file: string) => `vscode-remote://${new URL(origin).host}${pathToFileURL(file).pathname}`,
    /** The address of a window on a folder or a `.code-workspace` file, or of an empty one. */
    url(target?: string, payload?: Record<string, string>) {
      const url = new URL(origin);
      if (target === undefined) url.searchParams.set('ew', 'true');
      else url.searchParams.set(target.endsWith('.code-workspace') ? 'workspace' : 'folder', target);
      if (payload) url.searchParams.set('payload', JSON.stringify(Object.entries(payload)));
      return url.href;
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
