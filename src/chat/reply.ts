import { unansweredQuestion } from '../log/history/questions';
import { withoutUrls } from '../log/redact';
import type { Chat } from './chat';

/** Answers a question, or skips it if there is no text. */
export function replyTo(chat: Chat, callId: string, text: string | undefined): void {
  if (chat.questions.some((question) => question.callId === callId))
    return chat.answer(callId, { allow: text !== undefined, text });
  const late = unansweredQuestion(chat.log.history);
  if (text === undefined) return;
  // The model wrote the options, so they must not make a URL fetchable.
  if (late?.callId === callId) chat.send(late.options.includes(text) ? withoutUrls(text) : text);
  else chat.composer.restore({ text, attachments: [] });
}
