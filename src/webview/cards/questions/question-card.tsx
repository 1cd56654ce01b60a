import type { CallItem, Prompt } from '../../../protocol';
import { Icon } from '../../controls/icon';
import { submits } from '../../controls/keys';
import { Revealed } from '../../controls/revealed';
import { post } from '../../host';
import { focusComposer, setTyped, unanswered } from '../../state/panel';
import type { Row } from '../../state/row';
import { CardLine } from '../card-line';

/** What a call asks now, or was asking when the turn was stopped. */
export function openPrompt({ id, approval, detail }: CallItem): Prompt | undefined {
  return approval?.prompt ?? (detail?.type === 'question' && unanswered.value === id ? detail : undefined);
}

export function QuestionCard({
  row,
  call,
  prompt: { text, options, from },
}: {
  row: Row;
  call: CallItem;
  prompt: Prompt;
}) {
  const typed = row.typed.value ?? '';
  const title = from ? `Question from ${from}` : 'Question';
  const reply = (answer?: string) => {
    post({ type: 'reply', callId: call.id, text: answer });
    setTyped(row);
    focusComposer();
  };
  // The second half of a double click could land on the next question, unread.
  const onClick = (answer?: string) => (event: MouseEvent) => event.detail <= 1 && reply(answer);
  return (
    <div class="card asking" role="group" aria-label={title}>
      <CardLine icon={<Icon name="question" />} title={title} open />
      <div class="card-body">
        <p class="question-text" dir="auto">
          <Revealed text={text} />
        </p>
        {options.map((option) => (
          <button type="button" class="button question-option" dir="auto" onClick={onClick(option)}>
            <Revealed text={option} />
          </button>
        ))}
        <input
          class="field"
          aria-label="Your answer"
          placeholder={options.length > 0 ? 'Or type an answer…' : 'Type an answer…'}
          dir="auto"
          value={typed}
          onInput={(event) => setTyped(row, event.currentTarget.value)}
          onKeyDown={(event) => submits(event) && typed.trim() && reply(typed.trim())}
        />
        <div class="actions">
          <button type="button" class="button primary" disabled={!typed.trim()} onClick={onClick(typed.trim())}>
            Answer
          </button>
          {call.approval && (
            <button type="button" class="button" onClick={onClick()}>
              Skip
            </button>
          )}
        </div>
      </div>
    </div>
  );
}
