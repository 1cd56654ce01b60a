import { modelProfile, type ModelProfile } from '../policy/model';
import { callApi, type Connection } from './client';
import type { Outcome } from './types';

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

export function listModels(connection: Connection): Promise<Outcome<ModelProfile[]>> {
  return callApi(connection, [], async (client) => {
    const models: ModelProfile[] = [];
    for await (const info of client.beta.models.list({}, { timeout: TIMEOUT_MS })) {
      if (info.lifecycle !== 'retired') models.push(modelProfile(info.id, info));
    }
    if (models.length === 0) throw new Error('it held no models');
    return models;
  });
}
