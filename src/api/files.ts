import fs from 'node:fs';
import { callApi, type Connection } from './client';
import { withRetries } from './retry';
import type { FilesApi } from './types';

/** As long as a container can be restored. It bounds how long a file outlives a chat that was never deleted. */
const KEEP_SECONDS = 30 * 24 * 3600;

export function filesApi(connection: Connection): FilesApi {
  const retried = <Value>(signal: AbortSignal, use: Parameters<typeof callApi<Value>>[2]) =>
    withRetries(() => callApi(connection, [], use), { signal, attempts: 3 }, connection.firstRetryMs);
  return {
    // Not retried: an upload whose answer was lost would leave a second copy that nothing knows of.
    upload: ({ name, path }, signal) =>
      callApi(connection, [], async (client) => {
        const file = new File([await fs.openAsBlob(path)], name);
        return (await client.files.upload({ file, expires_in_seconds: KEEP_SECONDS }, { signal })).id;
      }),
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
