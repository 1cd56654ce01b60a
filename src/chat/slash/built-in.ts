import { RESEARCH_REQUEST } from '../../agent/subagents/prompt';
import type { Chat } from '../chat';
import { commandBlock } from './expansion';
import type { SlashCommand } from './slash-command';

const INIT = `Draft an AGENTS.md at the root of this workspace, for coding agents that will work here. First read the README, the build and test configuration, CI, and some typical source and test files. Cover only what an agent could not quickly see for itself: the commands to build, lint and run one test; the layout and the main flow; conventions and traps. State only what you found, in at most about 60 lines. Do not repeat what other instruction files say. If there is an AGENTS.md, improve it and keep what it says.`;

/** A command that stands for a fixed request. */
function request(name: string, description: string, text: string, hint?: string): SlashCommand {
  return { name, description, hint, expand: () => Promise.resolve({ blocks: [commandBlock(name, text)] }) };
}

/** A command that acts, and sends no message. */
function action(name: string, description: string, act: (chat: Chat) => unknown): SlashCommand {
  return {
    name,
    description,
    async expand(args, chat) {
      if (args) throw new Error(`/${name} takes no text. Send it alone.`);
      await act(chat);
      return undefined;
    },
  };
}

export function builtInCommands(newChat: () => unknown): SlashCommand[] {
  return [
    action('new', 'Start a new chat', newChat),
    action('compact', 'Replace the chat so far with a summary', (chat) => chat.compact()),
    request('research', 'Research with subagents, and write a cited report', RESEARCH_REQUEST, '[question]'),
    request('init', 'Draft an AGENTS.md for this workspace', INIT),
  ];
}
