import path from 'node:path';
import { isLoopback, parseAddress } from '../../../policy/commands/hosts';
import type { LinuxPrograms } from '../programs';
import type { ConfinementOwner } from '../types';
import { HostGate } from './host-gate';
import { PrivateNetwork, PROXY_PORT } from './private-network';
import { Proxy } from './proxy';

const PROXY_SOCKET = 'proxy.sock';

/** How a command gets to the proxy. */
export interface Route {
  /** The words before a program's own. */
  entrance: string[];
  port: number;
}

/** One chat's proxy and, on Linux, the private network that leads to it. */
export class ChatNetwork {
  readonly gate: HostGate;
  readonly proxy: Proxy;
  #listening?: Promise<number | undefined>;
  #private?: PrivateNetwork;
  readonly #forwarded = new Set<number>();

  constructor(
    private readonly owner: ConfinementOwner,
    private readonly linux: LinuxPrograms | undefined,
    private readonly folder: string,
  ) {
    this.gate = new HostGate(owner);
    this.proxy = new Proxy(this.gate, () => owner.policy());
  }

  /** Starts what is not running. Calls must not overlap. */
  async route(): Promise<Route> {
    const { linux, folder } = this;
    const where = linux ? { path: path.join(folder, PROXY_SOCKET) } : { host: '127.0.0.1', port: 0 };
    const port = await (this.#listening ??= this.proxy.listen(where));
    if (!linux) return { entrance: [], port: port ?? 0 };
    if (!this.#private?.isOpen) {
      await this.#private?.close();
      this.#private = await PrivateNetwork.open(linux, folder, PROXY_SOCKET);
    }
    for (const local of this.#allowedLocalPorts()) {
      const socket = `${local}.sock`;
      if (!this.#forwarded.has(local)) await this.proxy.forward(path.join(folder, socket), local);
      this.#forwarded.add(local);
      await this.#private.forward(local, socket);
    }
    return { entrance: this.#private.entrance, port: PROXY_PORT };
  }

  async close(): Promise<void> {
    this.proxy.close();
    await this.#private?.close();
  }

  #allowedLocalPorts(): number[] {
    const addresses = this.owner.policy().commands.allowedHosts.flatMap((entry) => parseAddress(entry) ?? []);
    return addresses.filter(isLoopback).flatMap(({ port }) => port ?? []);
  }
}
