import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import type {
  BatchHostMessage,
  BatchPageMessage,
  BatchView,
  DraftAction,
  JobAction,
  Query,
  RowDetail,
  RowPage,
} from '../../batch-protocol';
import { remember, vscode } from '../host';

type Answer = Exclude<BatchHostMessage, { type: 'view' }>;
type Question = Extract<BatchPageMessage, { asked: number }>;

export const view = signal<BatchView>();

const waiting = new Map<number, (answer: Answer) => void>();
let questions = 0;

export const send = (message: BatchPageMessage) => vscode.postMessage(message);
export const toDraft = (action: DraftAction) => send({ type: 'draft', action });
export const toJob = (action: JobAction) => send({ type: 'job', action });

export function receive(message: BatchHostMessage): void {
  if (message.type !== 'view') {
    waiting.get(message.asked)?.(message);
    return;
  }
  if (!view.value && message.view.state !== 'gone') remember({ id: message.view.id });
  view.value = message.view;
}

/** Asks the host again whenever the question or the view changes, and keeps the last answer meanwhile. */
function useAnswer(question: Question): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    const asked = ++questions;
    waiting.set(asked, setAnswer);
    send({ ...question, asked });
    return () => waiting.delete(asked);
  }, [JSON.stringify(question), view.value]);
  return answer;
}

export function useRows(query: Query, from: number, count: number): RowPage | undefined {
  const answer = useAnswer({ type: 'rows', asked: 0, query, from, count });
  return answer?.type === 'rows' ? answer.page : undefined;
}

export function useDetails(rows: number[]): RowDetail[] {
  const answer = useAnswer({ type: 'details', asked: 0, rows });
  return answer?.type === 'details' ? answer.rows : [];
}
