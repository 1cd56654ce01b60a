import type { Item } from '../../protocol';
import { CallCard } from '../cards/call-card';
import { ThinkingCard } from '../cards/thinking-card';
import { UnknownCard } from '../cards/unknown-card';
import { Markdown } from '../markdown/markdown';
import type { Row } from '../state/chat-view';
import { NoticeView } from './notice';
import { Sources } from './sources';

export function ItemView({ row }: { row: Row }) {
  const item = row.item.value;
  return (
    <div class={item.cut ? 'item cut' : 'item'} data-kind={item.kind}>
      {content(row, item)}
      {item.cut && <p class="caption cut-hint">Interrupted. The model no longer sees this part.</p>}
    </div>
  );
}

function content(row: Row, item: Item) {
  switch (item.kind) {
    case 'user':
      return (
        <article class="user" aria-label="You" dir="auto">
          {item.text}
        </article>
      );
    case 'text':
      return <Markdown text={item.text} citations={item.citations} />;
    case 'thinking':
      return <ThinkingCard row={row} thinking={item} />;
    case 'call':
      return <CallCard row={row} call={item} />;
    case 'sources':
      return <Sources sources={item.sources} />;
    case 'notice':
      return <NoticeView notice={item} />;
    case 'unknown':
      return <UnknownCard row={row} block={item} />;
  }
}
