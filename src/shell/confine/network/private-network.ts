import { oneLine } from '../../../base/text';
import { startProcess, type Supervised } from '../../../process/supervisor';
import type { LinuxPrograms } from '../programs';

/** Where a command finds the proxy, in its private network. */
export const PROXY_PORT = 3128;

interface Relay {
  process: Supervised;
  /** What it had written when it began to listen. */
  said: string;
}

/**
 * On Linux, the network that one chat's commands share, so that one can call a server which another has started. It
 * has a localhost of its own and no route out. A relay joins one of its ports to a socket file on the machine.
 */
export class PrivateNetwork {
  readonly #forwards = new Map<number, Promise<Relay | undefined>>();

  private constructor(
    private readonly programs: LinuxPrograms,
    private readonly folder: string,
    private readonly keeper: Relay,
  ) {}

  /** `socket` is the proxy's socket file, in `folder`. The relay to it keeps the network alive. */
  static async open(programs: LinuxPrograms, folder: string, socket: string): Promise<PrivateNetwork> {
    const isolate = [programs.bwrap, '--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];
    return new PrivateNetwork(
      programs,
      folder,
      await startRelay([...isolate, ...relayArgs(programs, PROXY_PORT, socket)], folder),
    );
  }

  get isOpen(): boolean {
    return this.keeper.process.isRunning();
  }

  /** The words before a program's own that start it in this network. */
  get entrance(): string[] {
    const pid = /socat\[(\d+)\]/.exec(this.keeper.said)?.[1] ?? '';
    return [this.programs.nsenter, '--target', pid, '--user', '--net', '--preserve-credentials', '--'];
  }

  /** A port that a command's own server has taken stays that server's. */
  async forward(port: number, socket: string): Promise<void> {
    if (!this.#forwards.has(port)) {
      const relay = startRelay([...this.entrance, ...relayArgs(this.programs, port, socket)], this.folder);
      this.#forwards.set(
        port,
        relay.catch(() => undefined),
      );
    }
    await this.#forwards.get(port);
  }

  async close(): Promise<void> {
    const relays = [this.keeper, ...(await Promise.all(this.#forwards.values()))].flatMap((relay) => relay ?? []);
    await Promise.all(relays.filter(({ process }) => process.isRunning()).map(({ process }) => process.end()));
  }
}

/** The socket is named without its folder, which could hold characters that socat reads as its own syntax. */
function relayArgs({ socat }: LinuxPrograms, port: number, socket: string): string[] {
  const listen = `TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=1024`;
  return [socat, '-d', '-d', '-lp', 'socat', '-t', '600', listen, `UNIX-CONNECT:${socket}`];
}

async function startRelay([program = '', ...args]: string[], cwd: string): Promise<Relay> {
  const process = await startProcess(program, args, { cwd, env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
  void process.exited.then(() => process.release());
  return new Promise((resolve, reject) => {
    let said = '';
    const { child } = process;
    const read = (text: string) => {
      said += text;
      if (!said.includes('listening on')) return;
      child.stderr?.off('data', read).resume();
      resolve({ process, said });
    };
    child.stderr?.setEncoding('utf8').on('data', read);
    child.on('close', () => reject(new Error(`Its network did not start: ${oneLine(said, 300)}`)));
  });
}
