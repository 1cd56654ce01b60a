import type { CallItem, WebviewMessage } from '../../../protocol';
import { post } from '../../host';
import { focusComposer } from '../../state/panel';
import { Command } from '../command';

/** A confined command waits to connect. The host is in punycode, so it cannot pass for another. */
export function HostQuestion({ call: { id, detail }, host }: { call: CallItem; host: string }) {
  const onClick = (message: WebviewMessage) => (event: MouseEvent) => {
    // The second half of a double click could land on the next question, unread.
    if (event.detail > 1) return;
    post(message);
    focusComposer();
  };
  const answer = (allow: boolean) => onClick({ type: 'answer', callId: id, allow });
  const remember = onClick({ type: 'alwaysAllowHost', callId: id });
  return (
    <div class="card-body">
      {detail?.type === 'command' && <Command {...detail} />}
      <p>
        It wants to reach <strong>{host}</strong>, and could send it anything that it can read.
      </p>
      <div class="actions">
        <button type="button" class="button primary" title="For the rest of this chat" onClick={answer(true)}>
          Allow
        </button>
        <button type="button" class="button" onClick={answer(false)}>
          Deny
        </button>
      </div>
      <button type="button" class="text-button" title="Revoke it in Show Policy." onClick={remember}>
        Always in this workspace
      </button>
    </div>
  );
}
