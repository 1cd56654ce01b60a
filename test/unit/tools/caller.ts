import { textOf } from '../../../src/log/blocks';
import { CutOutputs } from '../../../src/log/cut-outputs';
import { findImage } from '../../../src/log/history/images';
import { BackgroundCommands } from '../../../src/shell/background';
import { builtInTools } from '../../../src/tools';
import type { CallContext, PreparedCall } from '../../../src/tools/tool';
import { Catalog } from '../../../src/workspace/instructions/catalog';
import type { Workspace } from '../../../src/workspace/workspace';

/** Calls tools as a chat does, approving everything and remembering what was read. `.env` files are denied. */
export function caller(workspace: Workspace, overrides: Partial<CallContext> = {}) {
  const tools = builtInTools(workspace);
  const seen = new Map<string, string>();
  const stop = new AbortController();
  const progress: string[] = [];
  const context: CallContext = {
    signal: stop.signal,
    isDenied: ({ real }) => /\.env(\.\w+)?$/.test(real),
    redact: (text) => text,
    written: async () => undefined,
    seenHash: (path) => seen.get(path),
    progress: (text) => progress.push(text),
    background: new BackgroundCommands(),
    confinement: { levelOf: () => 'none' },
    cutOutputs: new CutOutputs(),
    findImage: (id) => findImage([], id),
    forScript: false,
    instructions: Catalog.closed(workspace),
    ...overrides,
  };
  const prepare = (name: string, input: object) => tools.find((tool) => tool.name === name)!.prepare(input, context);
  async function run(prepared: PreparedCall) {
    const output = await prepared.run();
    for (const { path, hash } of output.files ?? []) if (hash) seen.set(path, hash);
    return { ...output, text: textOf(output.content) };
  }
  const call = async (name: string, input: object) => run(await prepare(name, input));
  return {
    prepare,
    run,
    call,
    progress,
    background: context.background,
    stop: () => stop.abort(),
    text: async (name: string, input: object) => (await call(name, input)).text,
    edit: (path: string, old_text: string, new_text: string) =>
      call('edit_file', { path, edits: [{ old_text, new_text }] }),
  };
}
