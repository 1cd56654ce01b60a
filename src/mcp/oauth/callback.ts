import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../../base/errors';

const DONE = 'You can close this tab and go back to the editor.';
const STRAY = 'This is not the sign-in that Outrider is waiting for.';

/** Listens on loopback for the browser to come back from a sign-in page. */
export class Callback {
  readonly #server = http.createServer((request, response) => this.#answer(request, response));
  #page?: URL;

  /** `state` proves that a visit belongs to this sign-in. Any other leaves it waiting. */
  constructor(private readonly state: string) {}

  /** Returns its address. Clients that are registered with a fixed port use the name `localhost`, by custom. */
  async listen(fixedPort?: number): Promise<URL> {
    await once(this.#server.listen(fixedPort ?? 0, '127.0.0.1'), 'listening').catch((error: unknown) => {
      throw errorCode(error) === 'EADDRINUSE' ? new Error(`Its callbackPort ${String(fixedPort)} is in use.`) : error;
    });
    const { port } = this.#server.address() as AddressInfo;
    return new URL(`http://${fixedPort ? 'localhost' : '127.0.0.1'}:${port}/callback`);
  }

  /** Sends the next visit that has no query on to this page, once. */
  leadTo(page: URL): void {
    this.#page = page;
  }

  async answer(signal: AbortSignal): Promise<URLSearchParams> {
    const [params] = (await once(this.#server, 'signed-in', { signal })) as [URLSearchParams];
    return params;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** The path does not count, since the proxy of a remote editor may change it. */
  #answer({ url = '' }: http.IncomingMessage, response: http.ServerResponse): void {
    const params = new URLSearchParams(url.split('?').slice(1).join('?'));
    const headers = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' };
    if (params.get('state') === this.state) {
      response.writeHead(200, headers).end(DONE, () => this.#server.emit('signed-in', params));
    } else if (this.#page && params.size === 0) {
      response.writeHead(302, { ...headers, location: this.#page.href }).end();
      this.#page = undefined;
    } else {
      response.writeHead(400, headers).end(STRAY);
    }
  }
}
