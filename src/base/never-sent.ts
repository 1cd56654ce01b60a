import { errorCode } from './errors';

/** The handshake comes before any of the request. An alert from the other side, `ERR_SSL_TLS…`, can come after it. */
const BEFORE_REQUEST =
  /^(UND_ERR_CONNECT_TIMEOUT|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)|ERR_TLS_CERT_|CERT_|UNABLE_TO_|(DEPTH_ZERO_)?SELF_SIGNED)/;

/** Why a request that failed cannot have left the machine. Undefined if some or all of it may have. */
export function whyNeverSent(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  // A name with several addresses is tried at each.
  if (error instanceof AggregateError) {
    const reasons = error.errors.map(whyNeverSent);
    return reasons.includes(undefined) ? undefined : reasons[0];
  }
  const code = String(errorCode(error));
  const call = 'syscall' in error ? error.syscall : undefined;
  if (call === 'getaddrinfo') return `The host's name was not found (${code}).`;
  if (call === 'connect' && code === 'ECONNREFUSED') return `The connection was refused (${code}).`;
  if (call === 'connect' || BEFORE_REQUEST.test(code)) return `No connection came about (${code}).`;
  if (error.message === 'bad port') return 'No request is ever made to that port.';
  const tunnel = /^Proxy response \((\d+)\)/.exec(error.message)?.[1];
  return tunnel ? `The proxy made no connection (${tunnel}).` : whyNeverSent(error.cause);
}
