import { Icon } from '../controls/icon';
import { Markdown } from '../markdown/markdown';
import type { Row } from '../state/row';

export function Summary({ row, text }: { row: Row; text: string }) {
  const open = row.open.value ?? false;
  return (
    <div class="summary" role="group" aria-label="Chat compacted">
      <button type="button" aria-expanded={open} onClick={() => (row.open.value = !open)}>
        Chat compacted
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      </button>
      {open && (
        <div class="summary-text">
          <p class="caption">From here on, the model sees this summary in place of what came before.</p>
          <Markdown text={text} />
        </div>
      )}
    </div>
  );
}
