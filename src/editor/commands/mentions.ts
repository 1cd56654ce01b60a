import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { FindMention } from '../../chat/composer/draft-mentions';
import { mentionedPath } from '../../chat/composer/mentioned-path';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Mention } from '../../protocol';
import type { MentionList } from '../../workspace/search/mention-list';
import type { Workspace } from '../../workspace/workspace';
import type { McpServers } from '../mcp';
import { attachProblems } from '../panel/editor-context';

/** What `@` offers in this window, and what a word after it stands for. */
export class Mentions implements vscode.Disposable {
  #list?: MentionList;
  #watching?: vscode.Disposable;

  constructor(
    private readonly workspace: Workspace,
    private readonly mcp: McpServers,
  ) {}

  /** `offer` is called a second time if files have come or gone. */
  async complete({ policy }: Chat, query: string, offer: (options: Mention[]) => void): Promise<void> {
    this.#watching ??= this.#watch();
    const { MentionList } = await import('../../workspace/search/mention-list');
    this.#list ??= new MentionList(this.workspace);
    const denied = { rules: policy.permissions.denyPaths, has: (path: PathUse) => isDeniedPath(path, policy) };
    for await (const paths of this.#list.find(query, denied)) offer([...paths, ...this.mcp.mentions(query)]);
  }

  finder(chat: Chat): FindMention {
    return async (word) => {
      if (word === 'problems')
        return { word, chip: { kind: word, label: 'Problems' }, read: () => Promise.resolve(attachProblems(chat)) };
      const resource = word.includes(':') ? this.mcp.mentions(word).find(({ path }) => path === word) : undefined;
      if (!resource) return mentionedPath(chat, word);
      return {
        word,
        chip: { kind: 'resource', label: resource.name ?? word },
        read: () => this.mcp.attach(chat, resource),
      };
    };
  }

  /** Gives what the chat's draft mentions its chips. */
  showIn(chat: Chat): Promise<void> {
    return chat.composer.mentions.follow(chat.folder.meta.draft, this.finder(chat));
  }

  dispose(): void {
    this.#watching?.dispose();
  }

  #watch(): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    const cameOrWent = ({ path }: vscode.Uri) => path.includes('/.git/') || this.#list?.invalidate();
    return vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(cameOrWent),
      watcher.onDidDelete(cameOrWent),
      watcher.onDidChange(({ path }) => /\/\.(git|rg)?ignore$/.test(path) && this.#list?.invalidate()),
      vscode.workspace.onDidChangeConfiguration(() => this.#list?.invalidate()),
    );
  }
}
