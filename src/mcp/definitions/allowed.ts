import { whyBlocked } from '../../policy/domains/blocked';
import { unavailable } from '../../policy/features';
import type { Policy } from '../../policy/policy';
import type { CommandLaunch, Launch } from './launch';
import { wordsOf } from '../words';

/** An entry covers its own origin, and every path below its own. Without a scheme it means HTTPS. */
function coversUrl(entry: string, url: URL): boolean {
  const anySubdomain = /^(\w+:\/\/)?\*\./.test(entry);
  const text = anySubdomain ? entry.replace('*.', '') : entry;
  const address = text.includes('://') ? text : `https://${text}`;
  if (!URL.canParse(address)) return false;
  const { protocol, hostname, port, pathname } = new URL(address.replace(/\/\*+$/, ''));
  const hostFits = url.hostname === hostname || (anySubdomain && url.hostname.endsWith(`.${hostname}`));
  const pathFits = `${url.pathname}/`.startsWith(`${pathname.replace(/\/$/, '')}/`);
  return url.protocol === protocol && url.port === port && hostFits && pathFits;
}

/** An entry is a whole command line. A last word of `*` stands for any further arguments. */
function coversCommand(entry: string, { command, args }: CommandLaunch): boolean {
  const [listed, given] = [wordsOf(entry), [command, ...args]];
  const isOpen = listed.at(-1) === '*';
  const fixed = isOpen ? listed.slice(0, -1) : listed;
  return (isOpen || fixed.length === given.length) && fixed.every((word, index) => word === given[index]);
}

/** Why nothing may be sent to this address on a server's behalf. */
export function addressRefusal(url: URL, policy: Policy): string | undefined {
  // A file that cannot be read may be the one that holds the block.
  if (policy.blocked?.kind === 'settings-file') return policy.blocked.reason;
  return whyAllAreOff(policy) ?? whyBlocked(url, policy.web.blocked);
}

export function whyAllAreOff(policy: Policy): string | undefined {
  return policy.blocked?.kind === 'admin-file' ? policy.blocked.reason : unavailable('mcpServers', policy);
}

/** Why the policy bars this server. Its name has no say, since the user chooses that. */
export function serverRefusal(launch: Launch, policy: Policy): string | undefined {
  const covers = (entry: string) =>
    entry === '*' || ('url' in launch ? coversUrl(entry, launch.url) : coversCommand(entry, launch));
  const missing = policy.mcp.allowedServers.find(({ entries }) => !entries.some(covers));
  if (missing)
    return `Its ${'url' in launch ? 'URL' : 'command line'} is not in outrider.mcp.allowedServers (${missing.scope}).`;
  return 'url' in launch ? addressRefusal(launch.url, policy) : undefined;
}
