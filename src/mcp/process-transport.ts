import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { tail } from '../tools/caps';
import type { Launch } from './launch';

const MESSAGE_BYTES = 32_000_000;
const LAST_WORDS_CHARS = 2000;
const DRAIN_MS = 200;
const GROUPED = process.platform !== 'win32';

export interface Processes {
  /** Ends a process and all that it started. */
  endTree(pid: number): Promise<void>;
  log(text: string): void;
}

const leaders = new Set<number>();
process.once('exit', () => {
  for (const pid of leaders) {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // It has gone already.
    }
  }
});

/**
 * The SDK's own transport ends only the process that it started. Behind `npx` or `uvx`, that is not the server.
 * This one gives the server a process group, and can say how it ended.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: Transport['onmessage'];
  /** Why the server is gone, once it is. */
  ending?: string;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MESSAGE_BYTES });
  #child?: { pid: number; stdin: NodeJS.WritableStream; running(): boolean };
  #closing?: Promise<void>;
  #speaksMcp = false;

  constructor(
    private readonly launch: Extract<Launch, { command: string }>,
    private readonly processes: Processes,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.launch;
    const child = execa(command, args, { cwd, env, extendEnv: false, buffer: false, reject: false, detached: GROUPED });
    const { pid } = child;
    if (pid === undefined) {
      const { originalMessage = '' } = await child;
      const advice = command.includes(' ') ? ' Arguments belong in "args".' : '';
      throw new Error(`The command "${command}" did not start: ${originalMessage}.${advice}`);
    }
    if (GROUPED) leaders.add(pid);
    this.#child = { pid, stdin: child.stdin, running: () => child.exitCode === null && child.signalCode === null };
    let lastWords = '';
    child.stdin.on('error', (error) => this.onerror?.(error));
    const hear = (text: string) => {
      lastWords = tail(lastWords + text, LAST_WORDS_CHARS);
      this.processes.log(text.trimEnd());
    };
    child.stderr.setEncoding('utf8').on('data', hear);
    child.stdout.on('data', (chunk: Buffer) => {
      this.#read(chunk);
      // A program that rejects its arguments often says so here.
      if (!this.#speaksMcp) hear(String(chunk));
    });
    const ended = async () => {
      // Something that it started may hold its output open.
      await Promise.race([child, delay(DRAIN_MS)]);
      const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${String(child.exitCode)}`;
      this.ending ??= `It ${how}. ${lastWords.trim()}`.trim();
      await this.close();
    };
    void once(child, 'exit').then(ended, ended);
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve().then(async () => {
      const child = this.#child;
      this.#child = undefined;
      this.onclose?.();
      if (!child) return;
      child.stdin.end();
      // Windows soon gives a finished process's id to another.
      if (GROUPED || child.running()) await this.processes.endTree(child.pid);
      leaders.delete(child.pid);
    }));
  }

  #read(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.ending ??= `It sent a message of over ${MESSAGE_BYTES / 1e6} MB.`;
      void this.close();
    }
    for (let more = chunk.includes('\n'); more;) {
      try {
        const message = this.#buffer.readMessage();
        this.#speaksMcp ||= message !== null;
        if (message) this.onmessage?.(message);
        else more = false;
      } catch {
        this.onerror?.(new Error('It wrote a line to its output that is not an MCP message.'));
      }
    }
  }
}
