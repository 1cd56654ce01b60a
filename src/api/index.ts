import type { Connection } from './client';
import { streamMessage } from './messages';
import { describeModel } from './models';
import type { Api } from './types';

export function createApi(connection: Connection): Api {
  return {
    stream: (params, options) => streamMessage(connection, params, options),
    model: (id, signal) => describeModel(connection, id, signal),
  };
}
