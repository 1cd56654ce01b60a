import fuzzysort from 'fuzzysort';
import { oneLine } from '../../base/text';
import type { Attachment } from '../../chat/composer/attachment';
import { quote } from '../../chat/composer/quote';
import type { SendingChat } from '../../chat/services';
import { commandBlock } from '../../chat/slash/expansion';
import type { SlashCommand } from '../../chat/slash/slash-command';
import { withoutUrls } from '../../log/redact';
import type { Request } from '../../mcp/client/connection';
import { serverSlug } from '../../mcp/names';
import { argumentsOf, hintOf, promptContent } from '../../mcp/prompts';
import { readResource } from '../../mcp/resources';
import { outputOf, type CallResult } from '../../mcp/result';
import type { Server } from '../../mcp/server';
import type { ServerList } from '../../mcp/server-list';
import type { Mention } from '../../protocol';

const OFFERED = 10;
/** The user waits for these in the composer, with no Stop button. */
const WAIT_MS = 30_000;

/** For the ledger. */
export const placeIn = (chat: SendingChat) => ({ id: chat.folder.id, entries: chat.log.entries.length });

const sender = (server: Server, chat: SendingChat) => (request: Request) =>
  server.request(request, { signal: AbortSignal.timeout(WAIT_MS), chat: placeIn(chat) });

function textAndImages(result: CallResult) {
  const { content } = outputOf(result, 'model');
  if (typeof content === 'string') return { text: content, images: [] };
  const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  return { text, images: content.filter((block) => block.type === 'image') };
}

/** Each prompt as `/server:prompt`. */
export function promptCommands(list: ServerList): SlashCommand[] {
  return list.all().flatMap(({ server }) =>
    server.offer.prompts.map((prompt): SlashCommand => {
      const name = `${serverSlug(server.name)}:${prompt.name.replace(/[\s/]+/g, '-')}`;
      return {
        name,
        description: oneLine(prompt.description ?? `A prompt of the MCP server ${server.name}`, 200),
        hint: hintOf(prompt) || undefined,
        async expand(args, chat) {
          const params = { name: prompt.name, arguments: argumentsOf(prompt, args) };
          const { text, images } = textAndImages(
            promptContent(await sender(server, chat)({ method: 'prompts/get', params })),
          );
          // These are the server's words, and a URL in the user's turn would become fetchable.
          return { blocks: [commandBlock(withoutUrls(name), withoutUrls(text)), ...images] };
        },
      };
    }),
  );
}

const resourcesOf = (list: ServerList) =>
  list.all().flatMap(({ server }) =>
    server.offer.resources.map(({ uri, name, title }) => ({
      server,
      uri,
      name: title ?? name ?? uri,
      path: `${serverSlug(server.name)}:${uri}`,
    })),
  );

export function findResources(list: ServerList, query: string): Mention[] {
  const all = resourcesOf(list);
  const options = { keys: ['path', 'name'], limit: OFFERED, threshold: 0.3 };
  const found = query === '' ? all.slice(0, OFFERED) : fuzzysort.go(query, all, options).map(({ obj }) => obj);
  return found.map(({ path, name }) => ({ kind: 'resource', path, name: oneLine(name, 100) }));
}

export async function attachResource(list: ServerList, chat: SendingChat, path: string): Promise<Attachment> {
  const resource = resourcesOf(list).find((each) => each.path === path);
  if (!resource) throw new Error(`No MCP server offers ${path} any more.`);
  const { server, uri } = resource;
  const label = oneLine(resource.name, 100);
  const { text, images } = textAndImages(await readResource(sender(server, chat), uri));
  const title = `The resource ${label} of the MCP server ${server.name}`;
  const { blocks, note } = quote(title, text);
  return { kind: 'resource', label, note, blocks: [...blocks, ...images] };
}
