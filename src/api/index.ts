import type { Connection } from './client';
import { filesApi } from './files';
import { streamMessage } from './messages';
import { describeModel, listModels } from './models';
import { describeRequest } from './report';
import type { Api } from './types';

export function createApi(connection: Connection): Api {
  return {
    files: filesApi(connection),
    stream: (params, options) => streamMessage(connection, params, options),
    model: (id, signal) => describeModel(connection, id, signal),
    models: () => listModels(connection),
    recordRefusal(model, refusal) {
      const request = describeRequest(`${connection.baseUrl}/v1/messages`, { method: 'POST' }, [], connection.policy());
      connection.report({ ...request, models: [model], refusal });
    },
  };
}

export { checkConnection } from './check';
