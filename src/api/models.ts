import { modelProfile, type ModelProfile } from '../policy/model';
import { callApi, type Connection } from './client';

const TIMEOUT_MS = 5000;
const known = new Map<string, ModelProfile>();

export async function describeModel(connection: Connection, id: string, signal?: AbortSignal): Promise<ModelProfile> {
  const key = `${connection.baseUrl} ${id}`;
  const cached = known.get(key);
  if (cached) return cached;
  const outcome = await callApi(connection, [], (client) =>
    client.beta.models.retrieve(id, {}, { signal, timeout: TIMEOUT_MS }),
  );
  // A gateway without this endpoint may answer with any page at all.
  const info = !outcome.fault && outcome.value instanceof Object ? outcome.value : undefined;
  const profile = modelProfile(id, info);
  if (!outcome.fault || outcome.fault.status === 404) known.set(key, profile);
  return profile;
}
