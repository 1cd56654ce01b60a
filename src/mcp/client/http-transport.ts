import { isJSONRPCRequest, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { currentRequest } from './pending-request';

type Send = StreamableHTTPClientTransport['send'];

/** Ties a request to its stream: when one ends, so does the other. The SDK would wait on for an answer. */
export class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<Send>): Promise<void> {
    const request = isJSONRPCRequest(message) ? currentRequest.getStore() : undefined;
    if (!request) return super.send(message, options);
    const onRequestStreamEnd = () => request.fail('The connection ended before the answer.');
    return super.send(message, { ...options, requestSignal: request.signal, onRequestStreamEnd });
  }
}
