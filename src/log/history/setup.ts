import type { ToolDeclaration } from '../blocks';
import type { Setup } from '../entry';

export const isDeferred = (tool: ToolDeclaration) => 'defer_loading' in tool && tool.defer_loading === true;
const json = (value: unknown) => JSON.stringify(value);

export function sameSetup(a: Setup | undefined, b: Setup): boolean {
  return a?.zeroDataRetention === b.zeroDataRetention && a.tools.length === b.tools.length && keepsPrefix(a, b);
}

/** Whether earlier thinking stays valid: nothing has changed, except that deferred tools were added. */
export function keepsPrefix(previous: Setup, next: Setup): boolean {
  if (previous.provider !== next.provider || previous.model !== next.model || previous.system !== next.system)
    return false;
  const known = new Set(previous.tools.map(json));
  return json(next.tools.filter((tool) => !isDeferred(tool) || known.has(json(tool)))) === json(previous.tools);
}
