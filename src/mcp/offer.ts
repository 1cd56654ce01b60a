import { errorText } from '../base/errors';
import { count } from '../base/text';
import type { Connection } from './client/connection';
import { listPrompts, listResources, listTools, type Prompt, type Resource } from './lists';
import { resourceTools } from './resources';
import { readTools, type ServerTool } from './tools';

/** What a server has for the model and the user. */
export interface Offer {
  tools: ServerTool[];
  /** The names of those tools that are Outrider's, and read the server's resources. */
  resourceTools: string[];
  instructions?: string;
  prompts: Prompt[];
  resources: Resource[];
  /** Such as `11 tools`. */
  summary: string;
}

export const NO_OFFER: Offer = { tools: [], resourceTools: [], prompts: [], resources: [], summary: '' };

type Log = (line: string) => void;

/** What a turn waits for. */
export async function offerToModel(server: string, connection: Connection, log: Log) {
  const listed = await listTools(connection);
  const own = readTools(server, listed, (why) => log(`A tool is left out. ${why}`));
  const taken = new Set(own.map(({ name }) => name));
  const added = connection.offers('resources')
    ? readTools(server, resourceTools(server), log).filter(({ name }) => !taken.has(name))
    : [];
  const rest = listed.length > own.length ? `, ${listed.length - own.length} left out (see the log)` : '';
  return {
    tools: [...own, ...added],
    resourceTools: added.map(({ ownName }) => ownName),
    instructions: connection.instructions?.trim().toWellFormed() || undefined,
    summary: count(own.length, 'tool') + rest,
  };
}

/** A server whose prompts or resources cannot be listed still has its tools. */
export async function offerToUser(connection: Connection, log: Log) {
  const none = (what: string) => (error: unknown) => {
    log(`Its ${what} could not be listed. ${errorText(error)}`);
    return [];
  };
  const [prompts, resources] = await Promise.all([
    listPrompts(connection).catch(none('prompts')),
    listResources(connection).catch(none('resources')),
  ]);
  return { prompts, resources };
}
