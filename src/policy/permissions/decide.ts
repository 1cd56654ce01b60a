import picomatch from 'picomatch';
import { decideEscape } from '../commands/confinement';
import { unavailable } from '../features';
import type { Policy } from '../policy';
import { modeRank } from '../settings/descriptors';
import { isDeniedBy, runsShell } from './command-rules';
import type { Effect, PathUse } from './effect';
import { matchesPath, type PathRules } from './path-rules';
import { uncoveredCommands } from './uncovered';

export type Decision =
  | { verdict: 'allow' }
  /** `rules` are what "Always allow" proposes to remember. */
  | { verdict: 'ask'; reason?: string; rules?: string[] }
  | { verdict: 'deny'; reason: string };

/** Editing one of these can grant permissions or run code. */
const ALWAYS_ASK: PathRules = {
  patterns: ['.vscode', '.git', '*.code-workspace', 'mcp.json', '.mcp.json', '.devcontainer', '.devcontainer.json'],
  except: [],
};

export const SENSITIVE_NAMES = ALWAYS_ASK.patterns;
export const isSensitivePath = (path: PathUse): boolean => matchesPath(ALWAYS_ASK, path);

export const isDeniedPath = (path: PathUse, policy: Policy): boolean =>
  policy.permissions.denyPaths.some((rules) => matchesPath(rules, path));

function decidePlace(paths: PathUse[], policy: Policy): Decision | undefined {
  const denied = paths.find((path) => isDeniedPath(path, policy));
  if (denied) return { verdict: 'deny', reason: `${denied.shown} is protected by outrider.permissions.denyPaths.` };
  const outside = paths.find((path) => !path.inside);
  return outside && { verdict: 'ask', reason: `${outside.real} is outside the workspace.` };
}

function decideEdit(paths: PathUse[], policy: Policy): Decision {
  const place = decidePlace(paths, policy);
  if (place) return place;
  const sensitive = paths.find(isSensitivePath);
  if (sensitive) return { verdict: 'ask', reason: `${sensitive.shown} can grant permissions or run code.` };
  return { verdict: policy.permissions.mode === 'ask' ? 'ask' : 'allow' };
}

function decideCommand(effect: Extract<Effect, { kind: 'command' }>, policy: Policy): Decision {
  const { parsed, cwd } = effect;
  const { mode, denyCommands } = policy.permissions;
  const { commands, opaque } = parsed;
  const rule = denyCommands.find((denied) => [[], ...commands].some((words) => isDeniedBy(denied, words)));
  if (rule) return { verdict: 'deny', reason: `"${rule}" is denied by outrider.permissions.denyCommands.` };
  const place = decidePlace([cwd], policy);
  const stop = place?.verdict === 'deny' ? place : (decideEscape(effect, policy) ?? place);
  if (stop) return stop;

  const isOrdinary = (folder: PathUse) => !decidePlace([folder], policy) && !isSensitivePath(folder);
  const { uncovered, rules } = uncoveredCommands(effect, policy, isOrdinary);
  // What gets this far in the modes `plan` and `confined` is confined, and so need not ask.
  if (mode !== 'ask' && mode !== 'edit') {
    const hidden = opaque ?? (uncovered.some(runsShell) ? 'a nested shell' : undefined);
    if (!hidden || denyCommands.length === 0) return { verdict: 'allow' };
    return { verdict: 'ask', reason: `It has ${hidden}, so it cannot be checked against the denied commands.` };
  }
  if (opaque) return { verdict: 'ask', reason: `It has ${opaque}.` };
  if (uncovered.length > 0) return { verdict: 'ask', rules };
  return { verdict: commands.length > 0 ? 'allow' : 'ask' };
}

/** Whether an edit's question is one that the mode `edit` would spare the user. */
export function offersFreeEdits(effect: Effect, policy: Policy): boolean {
  const { mode, maxMode } = policy.permissions;
  if (effect.kind !== 'edit' || mode !== 'ask' || maxMode === 'ask') return false;
  return !decidePlace(effect.paths, policy) && !effect.paths.some(isSensitivePath);
}

/** Whether a command's question is one that the mode `confined` would spare the user. */
export function offersConfinement(effect: Effect, policy: Policy): boolean {
  const { permissions } = policy;
  if (effect.kind !== 'command' || modeRank(permissions.maxMode) < modeRank('confined')) return false;
  return decide(effect, { ...policy, permissions: { ...permissions, mode: 'confined' } }).verdict === 'allow';
}

/** Whether `allowTools` covers an MCP tool. A leading `!` is not a negation, which would allow every other tool. */
export const allowsTool = (name: string, policy: Policy): boolean =>
  policy.permissions.allowTools.some((glob) => glob !== '' && picomatch.isMatch(name, glob, { nonegate: true }));

function decideMcp({ tool, readOnly }: Extract<Effect, { kind: 'mcp' }>, policy: Policy): Decision {
  const reason = unavailable('mcpServers', policy);
  if (reason) return { verdict: 'deny', reason };
  if (policy.permissions.mode === 'plan' && !readOnly)
    return { verdict: 'deny', reason: 'This tool does not declare itself read-only, and Plan mode only reads.' };
  return { verdict: allowsTool(tool, policy) ? 'allow' : 'ask' };
}

export function decide(effect: Effect, policy: Policy): Decision {
  if (effect.kind === 'read') return decidePlace(effect.paths, policy) ?? { verdict: 'allow' };
  if (effect.kind === 'mcp') return decideMcp(effect, policy);
  const reason = unavailable(effect.kind === 'edit' ? 'edits' : 'commands', policy);
  if (reason) return { verdict: 'deny', reason };
  return effect.kind === 'edit' ? decideEdit(effect.paths, policy) : decideCommand(effect, policy);
}
