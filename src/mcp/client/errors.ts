import { SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { errorCode, errorText } from '../../base/errors';
import { oneLine } from '../../base/text';

/** The request has certainly not run. */
export class NotRun extends Error {}

/** The policy kept the request from leaving, or the server turned its credentials down. */
export class Refused extends NotRun {}

export class SignInNeeded extends NotRun {}

/** The server has forgotten the session, as after a restart. */
export class SessionLost extends NotRun {}

export const MESSAGE_BYTES = 32_000_000;
export const TOO_LARGE = `Its answer is over ${MESSAGE_BYTES / 1e6} MB. Ask for less at a time.`;

const UNREACHED: unknown[] = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

/** The SDK wraps what `fetch` throws in errors of its own. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && !(error instanceof NotRun) && error.cause ? rootCause(error.cause) : error;
}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof SdkHttpError ? error.status : undefined;

export const hasCode = (error: unknown, code: SdkErrorCode): boolean =>
  error instanceof SdkError && error.code === code;

/** An error with a message for the user, whose class says whether the request may have run. */
export function explained(error: unknown): Error {
  const cause = rootCause(error);
  if (cause instanceof NotRun) return cause;
  const [status, code] = [statusOf(cause), errorCode(cause)];
  if (status === 401 || status === 403) return refusedAccess(status);
  // The SDK names an option of its own, which is no setting of Outrider's.
  if (status !== undefined)
    return new Error(
      `HTTP ${status}: ${oneLine(errorText(cause).replace(" (redirectPolicy: 'same-origin')", ''), 500)}`,
    );
  if (UNREACHED.includes(code)) return new NotRun(`It cannot be reached: ${errorText(cause) || String(code)}`);
  if (hasCode(cause, SdkErrorCode.InvalidResult))
    return new Error(`Its answer does not follow MCP. ${errorText(cause)}`);
  return new Error(errorText(cause));
}

export const refusedAccess = (status: number) =>
  new Refused(`It refused access (HTTP ${status}). Check its "headers".`);

/** The protocol asks for 404. Servers that follow the SDK's examples answer 400, and name the session. */
export function isUnknownSession(error: unknown): boolean {
  const status = statusOf(error);
  return status === 404 || (status === 400 && /session|not initialized/i.test(errorText(error)));
}
