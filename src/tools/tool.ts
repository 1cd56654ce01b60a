import * as z from 'zod';
import type { ResultContent } from '../log/blocks';
import type { CutOutputs } from '../log/cut-outputs';
import type { LocalDetail, Prompt } from '../log/details';
import type { SharedFile } from '../log/entry';
import type { findImage } from '../log/history/images';
import type { Effect, PathUse } from '../policy/permissions/effect';
import type { BackgroundCommands } from '../shell/background';
import type { Catalog } from '../workspace/instructions/catalog';
import type { Confinement } from '../shell/confine/confinement';
import { invalidInput, readInput } from './read-input';

/** What a call knows of the chat that it belongs to. */
export interface CallContext {
  callId: string;
  signal: AbortSignal;
  /** The caller is a sandbox script, which wants whole data as plain text or JSON, not an excerpt for reading. */
  forScript: boolean;
  /** Whether policy bars file tools from this path. Tools that find files by themselves leave these out. */
  isDenied: (path: PathUse) => boolean;
  /** A text as the model gets it, with secrets taken out. */
  redact: (text: string) => string;
  /** The hash that a file had when the model last read or wrote it, marked if it read only the beginning. */
  seenHash(path: string): string | undefined;
  instructions: Catalog;
  /** To be awaited once a file is written, with the text that was rewritten, so that undo can tell others' work apart. */
  written(startedFrom?: string): Promise<void>;
  background: BackgroundCommands;
  confinement: Confinement;
  cutOutputs: CutOutputs;
  /** An image that was left out of the requests, by the id that the model was given. */
  findImage(id: string): ReturnType<typeof findImage>;
  /**
   * Asks on the call's card, one question at a time. Undefined if the user skips it, the turn is stopped, or `until`
   * aborts.
   */
  ask(prompt: Prompt, until?: AbortSignal): Promise<string | undefined>;
  /** Shows output on the call's card while it runs. */
  progress(text: string): void;
}

export interface ToolOutput {
  content: ResultContent;
  isError?: boolean;
  /** What the card says of that error, where `content` is written for the model. */
  reason?: string;
  /** The error is that the user stopped this call alone. */
  stopped?: boolean;
  /** The spending limit was reached. The call stays open, and is made again when the turn goes on. */
  paused?: boolean;
  /** Replaces the summary on the card, such as `Edited a.ts` for `Edit a.ts`. */
  title?: string;
  /** A few words for the end of the card's line, such as `12 matches`. */
  meta?: string;
  detail?: LocalDetail;
  /**
   * Every file whose text this output holds or sets. Show Data Sent lists these, and the output is withheld once one of
   * them is denied.
   */
  files: SharedFile[];
}

/** An edit in full, for the diff editor. */
export interface EditPreview {
  path: string;
  before: string;
  after: string;
}

/** A call that is ready to run. Preparing changes nothing and reveals nothing: policy has not decided yet. */
export interface PreparedCall {
  effect: Effect;
  summary: string;
  detail?: LocalDetail;
  preview?: EditPreview;
  /** Though it only reads, its start is logged, and after Stop it gets a moment to say what it had. */
  isLong?: boolean;
  run(): Promise<ToolOutput>;
}

/**
 * A tool reports a failure by throwing: the message goes to the model and onto the card unless a `ToolError` has
 * other words for that. It may quote the files that the call's input names, and no others.
 */
export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
  /** Read-only calls of one response run at the same time. */
  readOnly: boolean;
  /** Declared, but out of the model's context until tool search finds it. */
  deferred?: boolean;
  /** What the MCP server that it belongs to says about the use of its tools. */
  serverInstructions?: string;
  /** Set if scripts may call it: what they get back, in words for the tool's description. */
  scriptOutput?: string;
  prepare(input: unknown, context: CallContext): Promise<PreparedCall>;
}

interface ToolDefinition<Schema extends z.ZodObject> extends Omit<Tool, 'inputSchema' | 'prepare'> {
  input: Schema;
  prepare(input: z.output<Schema>, context: CallContext): Promise<PreparedCall>;
}

export function defineTool<Schema extends z.ZodObject>(definition: ToolDefinition<Schema>): Tool {
  const { input: schema, ...rest } = definition;
  const inputSchema = z.toJSONSchema(schema, {
    io: 'input',
    // The bound of a 32-bit number tells the model nothing, and every request would carry it.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === 2 ** 31 - 1) delete jsonSchema.maximum;
    },
  });
  delete inputSchema.$schema;
  return {
    ...rest,
    inputSchema: { ...inputSchema, type: 'object' },
    async prepare(input, context) {
      const parsed = schema.safeParse(readInput(rest.name, inputSchema, input));
      if (!parsed.success)
        throw invalidInput(`The input of ${rest.name} is not valid.\n${z.prettifyError(parsed.error)}`);
      return definition.prepare(parsed.data, context);
    },
  };
}
