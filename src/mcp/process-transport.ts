import { setTimeout as delay } from 'node:timers/promises';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { errorText } from '../base/errors';
import { tail } from '../base/text';
import { startProcess, type Supervised } from '../process/supervisor';
import type { Launch } from './launch';

const MESSAGE_BYTES = 32_000_000;
const LAST_WORDS_CHARS = 2000;
const DRAIN_MS = 200;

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
  #server?: Supervised;
  #closing?: Promise<void>;
  #speaksMcp = false;

  constructor(
    private readonly launch: Extract<Launch, { command: string }>,
    private readonly log: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.launch;
    const server = await startProcess(command, args, { cwd, env, mayBeScript: true }).catch((cause: unknown) => {
      const advice = command.includes(' ') ? ' Arguments belong in "args".' : '';
      throw new Error(`The command "${command}" did not start: ${errorText(cause)}.${advice}`);
    });
    this.#server = server;
    const { child } = server;
    const closed = new Promise((resolve) => child.on('close', resolve));
    let lastWords = '';
    child.stdin?.on('error', (error) => this.onerror?.(error));
    const hear = (text: string) => {
      lastWords = tail(lastWords + text, LAST_WORDS_CHARS);
      this.log(text.trimEnd());
    };
    child.stderr?.setEncoding('utf8').on('data', hear);
    child.stdout?.on('data', (chunk: Buffer) => {
      this.#read(chunk);
      // A program that rejects its arguments often says so here.
      if (!this.#speaksMcp) hear(String(chunk));
    });
    const ended = async () => {
      // Something that it started may hold its output open.
      await Promise.race([closed, delay(DRAIN_MS)]);
      const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${String(child.exitCode)}`;
      this.ending ??= `It ${how}. ${lastWords.trim()}`.trim();
      await this.close();
    };
    void server.exited.then(ended);
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#server?.child.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve().then(async () => {
      const server = this.#server;
      this.#server = undefined;
      this.onclose?.();
      server?.child.stdin?.end();
      await server?.end();
      server?.release();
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
