import type { CommandOption } from '../../protocol';
import type { Chat } from '../chat';
import type { Expansion } from './expansion';

export interface SlashCommand extends CommandOption {
  /**
   * `args` is all that follows the name. A command that only acts returns nothing, and no message is sent. If it throws,
   * the user sees the error and gets their text back.
   */
  expand(args: string, chat: Chat): Promise<Expansion | undefined>;
}

export type CommandSource = (chat: Chat) => readonly SlashCommand[] | Promise<readonly SlashCommand[]>;

/** Sends what the user typed, with its expansion if it names a command. */
type Send = (expansion?: Expansion) => void | Promise<void>;

const INVOCATION = /^\s*\/([^\s/]+)(?:\s+([^]*))?$/;

/** The commands that `/` offers. Of two with one name, that of the earlier source counts. */
export class SlashCommands {
  constructor(private readonly sources: readonly CommandSource[]) {}

  async options(chat: Chat): Promise<CommandOption[]> {
    return [...(await this.#byName(chat)).values()].map(({ name, description, hint }) => ({ name, description, hint }));
  }

  /** An ordinary message is sent at once, so that nothing overtakes it. */
  async submit(chat: Chat, text: string, send: Send): Promise<void> {
    const [, name, args = ''] = INVOCATION.exec(text) ?? [];
    if (name === undefined) return send();
    const expansion = await this.#expand(chat, name, args.trim()).catch((error: unknown) => {
      chat.composer.restore({ text, attachments: [] });
      throw error;
    });
    if (expansion) await send(expansion);
  }

  async #expand(chat: Chat, name: string, args: string): Promise<Expansion | undefined> {
    const command = (await this.#byName(chat)).get(name.toLowerCase());
    // It may be a path, as in "/tmp is full".
    if (!command) return { blocks: [], notice: `There is no command /${name}, so this was sent as typed.` };
    return command.expand(args, chat);
  }

  async #byName(chat: Chat): Promise<Map<string, SlashCommand>> {
    const commands = new Map<string, SlashCommand>();
    for (const command of (await Promise.all(this.sources.map(async (source) => source(chat)))).flat()) {
      if (!commands.has(command.name.toLowerCase())) commands.set(command.name.toLowerCase(), command);
    }
    return commands;
  }
}
