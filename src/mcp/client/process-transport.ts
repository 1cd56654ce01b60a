import { setTimeout as delay } from 'node:timers/promises';
import {
  deserializeMessage,
  INTERNAL_ERROR,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { errorText } from '../../base/errors';
import { head, tail } from '../../base/text';
import { startProcess, type Supervised } from '../../process/supervisor';
import type { CommandLaunch } from '../definitions/launch';
import { NotRun, TOO_LARGE } from './errors';
import { MessageLines } from './message-lines';

const LAST_WORDS_CHARS = 2000;
const DRAIN_MS = 200;

/**
 * The SDK's own transport ends only the process that it started. Behind `npx` or `uvx`, that is not the server.
 * This one gives the server a process group, can say how it ended, and outlasts a message that is too large.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: Transport['onmessage'];
  /** By these two the SDK knows a stdio server, and takes its silence at the version probe for an older version. */
  readonly pid = null;
  readonly stderr = null;
  /** Why the server is gone, once it is. */
  ending?: string;
  #starting?: Promise<Supervised>;
  #server?: Supervised;
  #closing?: Promise<void>;
  #lastWords = '';
  #speaksMcp = false;

  constructor(
    private readonly launch: CommandLaunch,
    private readonly log: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.launch;
    this.#starting = startProcess(command, args, { cwd, env, mayBeScript: true });
    const server = await this.#starting.catch((cause: unknown) => {
      throw new NotRun(`The command "${command}" did not start: ${errorText(cause)}.`);
    });
    this.#server = server;
    const { child } = server;
    const closed = new Promise((resolve) => child.on('close', resolve));
    const lines = new MessageLines(
      (line) => this.#read(line),
      (id) => {
        if (id === undefined) this.log(`A message was dropped. ${TOO_LARGE}\n`);
        else this.onmessage?.({ jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message: TOO_LARGE } });
      },
    );
    child.stdin?.on('error', (error) => this.onerror?.(error));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.#hear(text));
    child.stdout?.on('data', (chunk: Buffer) => lines.write(chunk)).on('end', () => lines.endLine());
    const ended = async () => {
      // Something that it started may hold its output open.
      await Promise.race([closed, delay(DRAIN_MS)]);
      if (this.#closing) return;
      const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${String(child.exitCode)}`;
      this.ending = `It ${how}. ${this.#lastWords.trim()}`.trim();
      await this.close();
    };
    void server.exited.then(ended);
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!this.#closing) this.#server?.child.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve().then(async () => {
      const server = await this.#starting?.catch(() => undefined);
      this.onclose?.();
      server?.child.stdin?.end();
      await server?.end();
      server?.release();
    }));
  }

  #hear(text: string): void {
    this.#lastWords = tail(this.#lastWords + text, LAST_WORDS_CHARS);
    this.log(text);
  }

  #read(line: string): void {
    const text = line.trim();
    const message = messageIn(text);
    this.#speaksMcp ||= message !== undefined;
    if (message) this.onmessage?.(message);
    else if (text === '') return;
    else if (this.#speaksMcp) this.log(`Not an MCP message: ${head(text, LAST_WORDS_CHARS)}\n`);
    // A program that rejects its arguments often says so here.
    else this.#hear(`${text}\n`);
  }
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return line.startsWith('{') ? deserializeMessage(line) : undefined;
  } catch {
    return undefined;
  }
}
