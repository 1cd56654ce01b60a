import type { CallItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { Revealed } from '../controls/revealed';
import { post } from '../host';
import type { Row } from '../state/row';
import { Approval } from './questions/approval';
import { CallBody } from './call-body';
import { CallImages } from './call-images';
import { CardLine } from './card-line';
import { duration } from './duration';
import { HostQuestion } from './questions/host-question';
import { NestedCalls } from './nested-calls';
import { openPrompt, QuestionCard } from './questions/question-card';
import { ServerQuestionCard } from './questions/server-question-card';
import { StateIcon } from './state-icon';
import { useElapsed } from './use-elapsed';

export function CallCard({ row, call }: { row: Row; call: CallItem }) {
  const prompt = openPrompt(call);
  const elapsed = useElapsed(call.state === 'running' ? call.startedAt : undefined);
  if (prompt?.form) return <ServerQuestionCard callId={call.id} question={prompt.form} />;
  if (prompt) return <QuestionCard row={row} call={call} prompt={prompt} />;
  const { title, state, approval } = call;
  const live =
    state === 'running' && (call.where === 'sandbox' || (call.detail?.type === 'command' && call.output !== ''));
  const open = row.open.value ?? live;
  const setOpen = (value: boolean) => (row.open.value = value);
  const ms = call.ms ?? elapsed ?? 0;
  const meta = call.meta ?? (ms >= 100 ? duration(ms) : undefined);
  const isMcp = call.name.startsWith('mcp__');
  const progress = isMcp && state === 'running' && !open ? call.output.trimEnd().split('\n').at(-1) : undefined;
  return (
    <div class={approval ? 'card asking' : 'card'} role="group" aria-label={title} data-state={state}>
      <CardLine
        icon={<StateIcon state={state} />}
        title={title}
        meta={meta}
        place={call.where === 'sandbox' && <Icon name="cloud" label="In Anthropic’s sandbox, not on your machine" />}
        open={open}
        onToggle={approval ? undefined : setOpen}
        action={
          call.detail?.type === 'fetch' &&
          state === 'done' && (
            <IconButton
              icon="go-to-file"
              label="Open page"
              onClick={() => post({ type: 'openPage', callId: call.id })}
            />
          )
        }
      />
      {approval ? (
        <Waiting call={call} question={approval} />
      ) : (
        <>
          {call.reason && <p class="card-reason">{call.reason}</p>}
          {call.detail?.type === 'command' && call.detail.blocked && (
            <p class="card-reason">
              <Revealed text={call.detail.blocked.join('\n')} />
            </p>
          )}
          {progress && <p class="card-reason">{progress}</p>}
          {call.detail?.type === 'question' && call.detail.answer && <p class="card-reason">{call.detail.answer}</p>}
          {call.detail?.type === 'fetch' && call.detail.approvable && !call.subagent && (
            <ApproveUrl callId={call.id} url={call.detail.url} />
          )}
          {open && (
            // A card that opened by itself closes when its call ends, unless the user has reached into it.
            <div class="card-body" onPointerDown={() => setOpen(true)} onFocusIn={() => setOpen(true)}>
              <CallBody call={call} />
            </div>
          )}
          {call.images !== undefined && (open || isMcp) && (
            <div class="card-body">
              <CallImages call={call} />
            </div>
          )}
        </>
      )}
      {row.nested.value && <NestedCalls calls={row.nested.value} renderCall={nestedCard} />}
    </div>
  );
}

function Waiting({ call, question }: { call: CallItem; question: NonNullable<CallItem['approval']> }) {
  if (question.host !== undefined) return <HostQuestion call={call} host={question.host} />;
  return <Approval call={call} question={question} />;
}

const nestedCard = (row: Row) => <NestedCard key={row.id} row={row} />;

function NestedCard({ row }: { row: Row }) {
  const item = row.item.value;
  return item.kind === 'call' ? <CallCard row={row} call={item} /> : null;
}

/** The whole URL is shown, since its query is what could carry data out. */
function ApproveUrl({ callId, url }: { callId: string; url: string }) {
  return (
    <div class="card-body">
      <pre class="box wrapped">
        <Revealed text={url} />
      </pre>
      <div class="actions">
        <button type="button" class="button" onClick={() => post({ type: 'approveUrl', callId })}>
          Approve URL
        </button>
      </div>
    </div>
  );
}
