import type { BetaModelInfo } from '@anthropic-ai/sdk/resources/beta/models';
import { modelProfile, type ModelProfile } from '../models/profile';
import { notOffered, offers } from '../policy/hosts/hosts';
import { callApi, type Connection } from './client';
import { modelKey, storedModel } from './stored-models';
import type { Outcome } from './types';
import { withWorkspace } from './workspace';

const TIMEOUT_MS = 5000;
const known = new Map<string, BetaModelInfo | undefined>();

export async function describeModel(connection: Connection, id: string, signal?: AbortSignal): Promise<ModelProfile> {
  const key = modelKey(connection.baseUrl, id);
  if (!known.has(key) && offers(connection.policy().cloud, 'models')) {
    const stop = signal ?? new AbortController().signal;
    const outcome = await withWorkspace(connection, stop, () =>
      callApi(connection, [], (client) =>
        client.beta.models.retrieve(id, {}, { signal: AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]) }),
      ),
    );
    if (!outcome.fault) {
      known.set(key, outcome.value);
      await connection.modelStore?.update(key, outcome.value);
    } else if (outcome.fault.status === 404 && !outcome.fault.rejection) known.set(key, undefined);
  }
  const info = known.get(key) ?? storedModel(connection.modelStore, connection.baseUrl, id);
  return modelProfile(id, info, connection.policy().modelAliases);
}

export async function listModels(connection: Connection): Promise<Outcome<ModelProfile[]>> {
  const lacking = notOffered(connection.policy().cloud, 'models');
  if (lacking) return { fault: { kind: 'final', text: lacking } };
  return callApi(connection, [], async (client) => {
    const models: ModelProfile[] = [];
    for await (const info of client.beta.models.list({}, { timeout: TIMEOUT_MS })) {
      if (info.lifecycle !== 'retired') models.push(modelProfile(info.id, info, connection.policy().modelAliases));
    }
    if (models.length === 0) throw new Error('it held no models');
    return models;
  });
}
