import type { Conditions } from './conditions';
import { sendError, sendJson, type Route } from './http';
import { findModel, modelInfo, modelPage, type FakeModel } from './models';

export const modelsRoutes = (models: FakeModel[], conditions: Conditions): Route[] => [
  {
    method: 'GET',
    path: /^\/v1\/models$/,
    handle: ({ response, url }) => sendJson(response, 200, modelPage(models, url.searchParams)),
  },
  {
    method: 'GET',
    path: /^\/v1\/models\/([^/]+)$/,
    handle({ response }, id) {
      const model = findModel(models, decodeURIComponent(id));
      if (conditions.modelsDown)
        sendError(response, { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } });
      else if (model) sendJson(response, 200, modelInfo(model));
      else sendError(response, { status: 404, error: { type: 'not_found_error', message: `model: ${id}` } });
    },
  },
];
