import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import { canonicalizeHost, resolveParentProxy } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import {
  createResolvedAddressGuard,
  isResolvedAddressDenied,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { decodeSandboxedCommand } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import { parseAddress } from '../../../policy/commands/hosts';
import type { Policy } from '../../../policy/policy';
import type { HostGate } from './host-gate';

const callerOf = (encoded: string | undefined) => encoded && decodeSandboxedCommand(encoded);

/** The only way out for one chat's confined commands. It goes on through the company's proxy, if one is set. */
export class Proxy {
  /** Keeps other programs on the machine from using it. */
  readonly token = randomBytes(16).toString('hex');
  readonly #servers: net.Server[] = [];
  readonly #sockets = new Set<net.Socket>();

  constructor(
    private readonly gate: HostGate,
    private readonly policy: () => Policy,
  ) {}

  /** Resolves with the port, if it listens on one. */
  listen(where: net.ListenOptions): Promise<number | undefined> {
    const server = createHttpProxyServer({
      proxyAuthToken: this.token,
      parentProxy: resolveParentProxy(),
      filter: (port, name, _socket, caller) => {
        // The host is judged as the proxy will dial it.
        const dialled = canonicalizeHost(name) ?? '';
        const host = parseAddress(dialled)?.host;
        return host !== undefined && this.gate.permits({ host, port }, callerOf(caller));
      },
      lookupFor: (port, caller) => this.#lookup(port, callerOf(caller)),
    });
    return this.#serve(server, where);
  }

  /** Joins a socket file to a port of the machine's own localhost, for clients that use no proxy for that. */
  async forward(socketFile: string, port: number): Promise<void> {
    const join = async (client: net.Socket) => {
      if (!(await this.gate.permits({ host: 'localhost', port }, this.gate.onlyCaller))) return;
      const service = net.connect({ host: 'localhost', port, allowHalfOpen: true });
      await Promise.all([pipeline(client, service), pipeline(service, client)]);
    };
    const server = net.createServer({ allowHalfOpen: true }, (client) => {
      const drop = () => client.destroy();
      join(client.on('error', drop)).then(drop, drop);
    });
    await this.#serve(server, { path: socketFile });
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  /** An allowed name must not lead to this machine itself or to a cloud's metadata service. */
  #lookup(port: number, caller: string | undefined): net.LookupFunction {
    const guard = createResolvedAddressGuard({ allowedDomains: this.policy().commands.allowedHosts });
    return (host, options, callback) =>
      guard.lookupFor(port)(host, options, (error, ...found) => {
        if (isResolvedAddressDenied(error)) {
          const reason = `It ${error.reason}. Add that address to outrider.commands.allowedHosts to allow it.`;
          this.gate.refuse({ host, port }, caller, reason);
        }
        callback(error, ...found);
      });
  }

  async #serve(server: net.Server, where: net.ListenOptions): Promise<number | undefined> {
    this.#servers.push(server);
    server.on('connection', (socket) => {
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    });
    await once(server.listen(where).unref(), 'listening');
    const address = server.address();
    return typeof address === 'object' ? address?.port : undefined;
  }
}
