import type { Conditions } from './conditions';
import { newId } from './digest';
import { sendError, sendJson, type Route } from './http';
import { reject, Rejection } from './rejection';

export interface StoredFile {
  name: string;
  type: string;
  content: Buffer;
  /** Made in the sandbox. Only these can be downloaded. */
  generated: boolean;
  /** In seconds. */
  lifetime?: number;
}

const DOWN = { status: 503, error: { type: 'api_error', message: 'Service unavailable' } };

export function filesRoutes(files: Map<string, StoredFile>, conditions: Conditions): Route[] {
  const find = (id: string): StoredFile => {
    const file = files.get(id);
    if (!file) throw new Rejection(`File not found: ${id}`, 404, 'not_found_error');
    return file;
  };
  const metadata = (id: string) => {
    const { name, type, content, generated, lifetime } = find(id);
    const now = Date.now();
    const expires_at = lifetime ? new Date(now + lifetime * 1000).toISOString() : null;
    const about = { filename: name, mime_type: type, size_bytes: content.length, downloadable: generated };
    return { type: 'file', id, created_at: new Date(now).toISOString(), expires_at, ...about };
  };
  return [
    {
      method: 'POST',
      path: /^\/v1\/files$/,
      async handle({ request, response, raw }) {
        const headers = { 'content-type': request.headers['content-type'] ?? '' };
        const form = await new Response(new Uint8Array(raw), { headers }).formData();
        const file = form.get('file');
        if (!(file instanceof File)) reject('file: Field required');
        const id = newId('file');
        files.set(id, {
          name: file.name,
          type: file.type,
          content: Buffer.from(await file.arrayBuffer()),
          generated: false,
          lifetime: Number(form.get('expires_in_seconds')),
        });
        if (!conditions.lostUploadAnswers) return sendJson(response, 200, metadata(id));
        conditions.lostUploadAnswers--;
        request.socket.resetAndDestroy();
      },
    },
    {
      method: 'GET',
      path: /^\/v1\/files$/,
      handle: ({ response }) => sendJson(response, 200, { data: [...files.keys()].map(metadata), next_page: null }),
    },
    {
      method: 'GET',
      path: /^\/v1\/files\/(\w+)$/,
      handle: ({ response }, id) =>
        conditions.filesDown ? sendError(response, DOWN) : sendJson(response, 200, metadata(id)),
    },
    {
      method: 'GET',
      path: /^\/v1\/files\/(\w+)\/content$/,
      handle({ response }, id) {
        if (conditions.filesDown) return sendError(response, DOWN);
        const { generated, type, content } = find(id);
        if (!generated) reject(`File ${id} is not downloadable`);
        response.writeHead(200, { 'content-type': type }).end(content);
      },
    },
    {
      method: 'DELETE',
      path: /^\/v1\/files\/(\w+)$/,
      handle({ response }, id) {
        find(id);
        files.delete(id);
        sendJson(response, 200, { id, type: 'file_deleted' });
      },
    },
  ];
}
