import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Emitter } from '../base/emitter';
import { errorCode, errorText } from '../base/errors';
import { parseJson } from '../base/json-file';
import { JsonLinesWriter } from '../base/json-lines';

const LEDGER_FORMAT = 1;

const answerSchema = z.object({
  status: z.number().optional(),
  requestId: z.string().optional(),
  /** Why none of the request can have left. With neither this nor a status, nobody knows whether it did. */
  notSent: z.string().optional(),
});
const requestSchema = z.looseObject({
  format: z.literal(LEDGER_FORMAT),
  id: z.string(),
  time: z.string(),
  chat: z.string().optional(),
  /** How many entries the chat's log had, which tells what this request carried without repeating any of it. */
  entries: z.number().optional(),
  /** The id of the `delegate` call whose subagent sent it. */
  subagent: z.string().optional(),
  job: z.string().optional(),
  method: z.string(),
  host: z.string(),
  endpoint: z.string(),
  bytes: z.number(),
  models: z.array(z.string()),
  serverTools: z.array(z.record(z.string(), z.unknown())),
  policy: z.unknown(),
  refusal: z.string().optional(),
  /** Set for traffic that is not to the API: who made the connection. */
  via: z.enum(['command', 'mcp']).optional(),
  /** The id of the tool call that ran the command, and the name of the MCP server. */
  call: z.string().optional(),
  server: z.string().optional(),
});
const lineSchema = z.union([
  requestSchema,
  answerSchema.extend({ format: z.literal(LEDGER_FORMAT), answers: z.string() }),
]);

export type LedgerAnswer = z.infer<typeof answerSchema>;
export type LedgerRecord = z.infer<typeof requestSchema> & LedgerAnswer;
export type LedgerRequest = Pick<
  LedgerRecord,
  | 'chat'
  | 'entries'
  | 'subagent'
  | 'job'
  | 'method'
  | 'host'
  | 'endpoint'
  | 'bytes'
  | 'models'
  | 'serverTools'
  | 'policy'
  | 'refusal'
  | 'via'
  | 'server'
>;

/** A connection that is not to the API. `host` holds the port too. With `refusal`, it was not made. */
export type LedgerConnection = Required<Pick<LedgerRecord, 'via' | 'host'>> &
  Partial<Pick<LedgerRecord, 'chat' | 'entries' | 'call' | 'server' | 'policy' | 'refusal'>>;

export const dayOf = (time: Date | number): string => new Date(time).toISOString().slice(0, 10);

/**
 * Every request and every refusal, with no content and no key, in one file for each UTC day. A request is written
 * before it leaves and its answer on a line of its own, so a crash hides nothing. Windows share the files: each line
 * is one append.
 */
export class Ledger {
  readonly #held: { day: string; line: object }[] = [];
  readonly #recorded = new Emitter<{ record: LedgerRecord; answered: boolean }>();
  /** Fires for what this window records: for a request, and again with its answer. */
  readonly onRecord = this.#recorded.event;
  #failing = false;
  #writer?: JsonLinesWriter;

  constructor(
    private readonly root: string,
    private readonly onProblem: (message: string) => void,
  ) {}

  record(request: LedgerRequest): (answer: LedgerAnswer) => void {
    const now = new Date();
    const id = randomUUID();
    const record = { format: LEDGER_FORMAT, id, time: now.toISOString(), ...request } as const;
    this.#append(dayOf(now), record);
    this.#recorded.fire({ record, answered: false });
    return (answer) => {
      this.#append(dayOf(now), { answers: id, ...answer });
      this.#recorded.fire({ record: { ...record, ...answer }, answered: true });
    };
  }

  /** It has every field of a request, so that what reads an export can read it. What it carries is not seen. */
  recordConnection(connection: LedgerConnection): void {
    this.record({
      method: 'CONNECT',
      endpoint: '',
      bytes: 0,
      models: [],
      serverTools: [],
      policy: null,
      ...connection,
    });
  }

  async days(): Promise<string[]> {
    const names = await fs.promises.readdir(this.root).catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return [];
      throw error;
    });
    return names.flatMap((name) => /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name)?.[1] ?? []).sort();
  }

  /** The records of the days from `first` to `last`, both included, each joined with its answer. */
  async *read(first: string, last: string): AsyncGenerator<LedgerRecord> {
    const stored = await this.days();
    const days = [...new Set([...stored, ...this.#held.map(({ day }) => day)])].sort();
    for (const day of days.filter((each) => each >= first && each <= last)) {
      const records = new Map<string, LedgerRecord>();
      const take = (value: unknown) => {
        const line = lineSchema.safeParse(value).data;
        if (line && 'id' in line) records.set(line.id, line);
        else if (line) Object.assign(records.get(line.answers) ?? {}, answerSchema.parse(line));
      };
      const file = stored.includes(day) ? await fs.promises.open(this.#file(day)) : undefined;
      for await (const text of file?.readLines() ?? []) take(parseJson(text));
      for (const held of this.#held) if (held.day === day) take(held.line);
      yield* records.values();
    }
  }

  #file(day: string): string {
    return path.join(this.root, `${day}.jsonl`);
  }

  /** What cannot be written is held, and follows with the next line that can. */
  #append(day: string, line: object): void {
    this.#held.push({ day, line: { format: LEDGER_FORMAT, ...line } });
    let written = 0;
    try {
      for (const held of this.#held) {
        this.#write(held.day, held.line);
        written++;
      }
      this.#failing = false;
    } catch (error) {
      if (!this.#failing)
        this.onProblem(`Outrider cannot write its ledger, and holds the records in memory: ${errorText(error)}`);
      this.#failing = true;
    }
    this.#held.splice(0, written);
  }

  /** The file is closed after each line, so that it can be moved or removed while the editor runs. */
  #write(day: string, line: object): void {
    if (this.#failing || this.#writer?.file !== this.#file(day)) {
      fs.mkdirSync(this.root, { recursive: true, mode: 0o700 });
      this.#writer = new JsonLinesWriter(this.#file(day), 'shared');
    }
    try {
      this.#writer.append([line]);
    } finally {
      this.#writer.close();
    }
  }
}
