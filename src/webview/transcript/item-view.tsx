import type { Item } from '../../protocol';
import { CallCard } from '../cards/call-card';
import { SubagentCard } from '../cards/subagent-card';
import { ThinkingCard } from '../cards/thinking-card';
import { UnknownCard } from '../cards/unknown-card';
import { Markdown } from '../markdown/markdown';
import type { Row } from '../state/row';
import { TurnCost } from '../usage/turn-cost';
import { Changes } from './changes';
import { NoticeView } from './notice';
import { SandboxFile } from './sandbox-file';
import { Sources } from './sources';
import { Summary } from './summary';
import { UserMessage } from './user-message';

const CUT = 'The model no longer sees this part.';
const UNFINISHED = 'Stopped before the end. The model does not see this part.';

export function ItemView({ row }: { row: Row }) {
  const item = row.item.value;
  return (
    <div class={item.cut ? 'item cut' : 'item'} data-kind={item.kind}>
      {content(row, item)}
      {item.cut && <p class="caption cut-hint">{item.unfinished ? UNFINISHED : CUT}</p>}
    </div>
  );
}

const innerItem = (row: Row) => <ItemView key={row.id} row={row} />;

function content(row: Row, item: Item) {
  switch (item.kind) {
    case 'user':
      if (item.subagent) return <p class="subagent-task">{item.text}</p>;
      return <UserMessage row={row} message={item} />;
    case 'file':
      return <SandboxFile file={item} />;
    case 'changes':
      return <Changes changes={item} />;
    case 'text':
      return <Markdown text={item.text} citations={item.citations} />;
    case 'thinking':
      return <ThinkingCard row={row} thinking={item} />;
    case 'call':
      if (item.progress) return <SubagentCard row={row} call={item} progress={item.progress} renderItem={innerItem} />;
      return <CallCard row={row} call={item} />;
    case 'sources':
      return <Sources sources={item.sources} />;
    case 'cost':
      return <TurnCost row={row} cost={item.cost} />;
    case 'summary':
      return <Summary row={row} text={item.text} />;
    case 'notice':
      return <NoticeView notice={item} />;
    case 'unknown':
      return <UnknownCard row={row} block={item} />;
  }
}
