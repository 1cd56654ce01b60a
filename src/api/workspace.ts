import type { Connection } from './client';
import type { Outcome } from './types';

const asked = new WeakSet<Connection>();

/** Sends again once the user has named the workspace that the API wants. A connection asks only once. */
export async function withWorkspace<Value>(
  connection: Connection,
  signal: AbortSignal,
  send: () => Promise<Outcome<Value>>,
): Promise<Outcome<Value>> {
  const outcome = await send();
  if (outcome.fault?.rejection?.type !== 'workspace' || asked.has(connection)) return outcome;
  asked.add(connection);
  return (await connection.askWorkspace?.(signal)) ? send() : outcome;
}
