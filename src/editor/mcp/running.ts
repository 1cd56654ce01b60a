import type { Attachment } from '../../chat/composer/attachment';
import type { SendingChat } from '../../chat/services';
import type { SlashCommand } from '../../chat/slash/slash-command';
import { withoutSecrets } from '../../log/redact';
import type { ServerList } from '../../mcp/server-list';
import type { Policy } from '../../policy/policy';
import type { Mention } from '../../protocol';
import type { Tool } from '../../tools/tool';
import { attachResource, findResources, placeIn, promptCommands } from './composer';
import { createServerList } from './host';
import type { McpParts } from './parts';
import { showServers, signIn, type ShowParts } from './show';

/** The part of MCP that loads on first use: the window's servers, and what the editor does with them. */
export class RunningServers {
  readonly list: ServerList;

  constructor(
    private readonly parts: McpParts,
    changed: () => void,
  ) {
    this.list = createServerList(parts, changed);
  }

  tools(policy: Policy, signal: AbortSignal, chat?: SendingChat): Promise<Tool[]> {
    return this.list.tools(policy, signal, chat && (() => placeIn(chat)));
  }

  commands(): SlashCommand[] {
    return promptCommands(this.list);
  }

  mentions(query: string): Mention[] {
    return findResources(this.list, query);
  }

  attach(chat: SendingChat, { path }: Mention): Promise<Attachment> {
    return attachResource(this.list, chat, path);
  }

  signIn(name: string): Promise<void> {
    return signIn(this.list, name);
  }

  show(parts: Omit<ShowParts, 'list' | 'redact'>): Promise<void> {
    return showServers({ ...parts, list: this.list, redact: (text) => withoutSecrets(text, this.parts.knownSecrets) });
  }
}
