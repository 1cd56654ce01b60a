import type { UserItem } from '../../protocol';
import { AttachmentChip } from '../controls/chip';
import { IconButton } from '../controls/icon-button';
import { post } from '../host';
import { status } from '../state/panel';

export function UserMessage({ message: { text, entry, chips = [] } }: { message: UserItem }) {
  const { running, latestChange = -1 } = status.value;
  return (
    <div class="user-row">
      <div class="user-actions">
        {!running && latestChange > entry && (
          <IconButton
            icon="discard"
            label="Undo edits since this message"
            onClick={() => post({ type: 'undo', range: { from: entry } })}
          />
        )}
      </div>
      <article class="user" aria-label="You" dir="auto">
        {text}
        {chips.length > 0 && (
          <ul class="attachments">
            {chips.map((chip) => (
              <AttachmentChip chip={chip} />
            ))}
          </ul>
        )}
      </article>
    </div>
  );
}
