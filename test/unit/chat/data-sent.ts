import { onTestFinished } from 'vitest';
import { DataSent } from '../../../src/chat/data-sent/data-sent';

/** What Show Data Sent follows, for the chat of a rig. */
export async function followDataSent({ chat, ledger }) {
  const dataSent = new DataSent(chat, ledger);
  onTestFinished(() => dataSent.dispose());
  await dataSent.loaded;
  return dataSent;
}

/** The page as it is when opened now, with all requests on it. `messages` are those that could carry the chat. */
export async function dataSentBy(rig) {
  const view = (await followDataSent(rig)).view({}, Infinity);
  const messages = view.requests.rows.filter(({ endpoint }) => endpoint === '/v1/messages');
  const parts = messages.map((request) =>
    request.parts.flatMap(({ kind, text, files }) => (kind === 'Overview' ? [] : [kind, text, ...files].join('|'))),
  );
  return { ...view, messages, parts };
}
