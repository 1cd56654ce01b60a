import { computed } from '@preact/signals';
import { post } from '../host';
import { draft, focusComposer, status } from '../state/panel';
import { NoticeView } from '../transcript/notice';

/** Below this, a message is too large for its attachments, and a file would not help. */
const WORTH_A_FILE = 10_000;

const worthAFile = computed(() => draft.value.length > WORTH_A_FILE);

/** What holds for the chat right now, and so stays beside the composer. */
export function Warnings() {
  const { unsaved, runningIn, refused } = status.value;
  if ((unsaved ?? runningIn ?? refused) === undefined) return null;
  return (
    <div class="warnings" role="alert">
      {unsaved !== undefined && (
        <NoticeView
          notice={{
            level: 'warning',
            text: `This chat is not saved: ${unsaved}. Outrider keeps trying. Closing the window would lose the newest messages, and the undo of their edits.`,
            remedy: 'exportChat',
          }}
        />
      )}
      {runningIn !== undefined && (
        <NoticeView
          notice={{
            level: 'info',
            text: `This chat is running in ${runningIn}. Answer or stop it there. A message sent here starts a copy.`,
          }}
        />
      )}
      {refused !== undefined && <Refused reason={refused} />}
    </div>
  );
}

function Refused({ reason }: { reason: string }) {
  const advice = worthAFile.value
    ? 'Shorten it, or save it as a file, which Claude can search and read in parts.'
    : 'Send less at a time.';
  const dismiss = () => {
    post({ type: 'dismissRefusal' });
    focusComposer();
  };
  return (
    <NoticeView notice={{ level: 'error', text: `${reason} ${advice}` }}>
      <div class="actions">
        {worthAFile.value && (
          <button type="button" class="button primary" onClick={() => post({ type: 'saveDraft' })}>
            Save as File…
          </button>
        )}
        <button type="button" class="button" onClick={dismiss}>
          Dismiss
        </button>
      </div>
    </NoticeView>
  );
}
