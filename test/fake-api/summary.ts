import type { MessagesBody } from './wire';

/** Whether this is the request that compacts a chat. Only its last message tells it from any other. */
export const asksForSummary = ({ messages }: MessagesBody): boolean =>
  JSON.stringify(messages.at(-1)).includes('replaced by your summary');
