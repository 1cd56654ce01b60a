import { randomInt } from 'node:crypto';
import fs from 'node:fs';
import { callApi, type Connection } from './client';
import { withRetries } from './faults/retry';
import type { Fault, FilesApi, Outcome } from './types';
import { withWorkspace } from './workspace';

/** As long as a container can be restored. It bounds how long a file outlives a chat that was never deleted. */
const KEEP_SECONDS = 30 * 24 * 3600;
const CLEAN_UP_MS = 20_000;
const MARK_SECONDS = 24 * 3600;

export function filesApi(connection: Connection): FilesApi {
  const retried = <Value>(signal: AbortSignal, use: Parameters<typeof callApi<Value>>[2]) =>
    withRetries(() => callApi(connection, [], use), { signal, attempts: 3 }, connection.firstRetryMs);
  return {
    upload: (file, signal) => upload(connection, file, signal),
    describe: (id, signal) =>
      retried(signal, async (client) => {
        const { filename, mime_type, size_bytes } = await client.files.retrieveMetadata(id, {}, { signal });
        return { name: filename, mediaType: mime_type, bytes: size_bytes };
      }),
    download: (id, signal) =>
      retried(
        signal,
        async (client) => new Uint8Array(await (await client.files.download(id, {}, { signal })).arrayBuffer()),
      ),
    async delete(id, signal) {
      const outcome = await retried(signal, (client) => client.files.delete(id, {}, { signal }));
      return outcome.fault && outcome.fault.status !== 404 ? outcome : { value: undefined };
    },
  };
}

/**
 * A try whose answer was lost may have left a copy, and the API has no key to tell tries apart. So each upload gets a
 * lifetime of its own, by which its copies differ from any other file of that name.
 */
async function upload(
  connection: Connection,
  { name, path }: { name: string; path: string },
  signal: AbortSignal,
): Promise<Outcome<string>> {
  const lifetime = KEEP_SECONDS - randomInt(MARK_SECONDS);
  const faults: Fault[] = [];
  const attempt = async () => {
    const outcome = await callApi(connection, [], async (client) => {
      const file = new File([await fs.openAsBlob(path)], name);
      return (await client.files.upload({ file, expires_in_seconds: lifetime }, { signal })).id;
    });
    if (outcome.fault) faults.push(outcome.fault);
    return outcome;
  };
  const outcome = await withWorkspace(connection, signal, () =>
    withRetries(attempt, { signal, attempts: 3 }, connection.firstRetryMs),
  );
  if (faults.some(({ kind }) => kind === 'transient'))
    await removeCopies(connection, { name, lifetime, keep: outcome.fault ? undefined : outcome.value });
  return outcome;
}

/** This goes on after a Stop. A copy that it cannot reach still expires. */
async function removeCopies(connection: Connection, mark: { name: string; lifetime: number; keep?: string }) {
  const signal = AbortSignal.timeout(CLEAN_UP_MS);
  const remove = () =>
    callApi(connection, [], async (client) => {
      const { data: newest } = await client.files.list({ limit: 100 }, { signal });
      for (const { id, filename, created_at, expires_at } of newest) {
        const lifetime = Math.round((Date.parse(expires_at ?? '') - Date.parse(created_at)) / 1000);
        if (id !== mark.keep && filename === mark.name && lifetime === mark.lifetime)
          await client.files.delete(id, {}, { signal });
      }
    });
  await withRetries(remove, { signal, attempts: 3 }, connection.firstRetryMs);
}
