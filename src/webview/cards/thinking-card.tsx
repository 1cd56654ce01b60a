import type { ThinkingItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { Markdown } from '../markdown/markdown';
import type { Row } from '../state/row';
import { CardLine } from './card-line';
import { duration } from './duration';

export function ThinkingCard({ row, thinking: { text, running, ms } }: { row: Row; thinking: ThinkingItem }) {
  const open = row.open.value ?? false;
  const spent = ms === undefined ? '' : ` for ${duration(Math.max(1, Math.round(ms / 1000)) * 1000)}`;
  const title = running ? 'Thinking…' : `Thought${spent}`;
  return (
    <div class="card" role="group" aria-label={title} data-state={running ? 'running' : 'done'}>
      <CardLine
        icon={<Icon name={running ? 'loading' : 'lightbulb'} spin={running} />}
        title={title}
        open={open}
        onToggle={text ? (value) => (row.open.value = value) : undefined}
      />
      {open && (
        <div class="nested thoughts">
          <Markdown text={text} />
        </div>
      )}
    </div>
  );
}
