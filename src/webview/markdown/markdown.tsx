import type { Citation } from '../../protocol';
import { Memo } from '../controls/memo';
import { EMPTY_OUTLINE, type Block } from './blocks';
import { renderBlock } from './render-block';
import { useOutline } from './use-outline';

/** Blocks are grouped so that both Preact and the browser's layout pass over a finished group in one step. */
const GROUP = 32;

export function Markdown({
  text,
  citations = EMPTY_OUTLINE.citations,
}: {
  text: string;
  citations?: readonly Citation[];
}) {
  const { blocks } = useOutline(text, citations);
  return (
    <div class="markdown">
      {Array.from({ length: Math.ceil(blocks.length / GROUP) }, (_, n) =>
        group(blocks.slice(n * GROUP, (n + 1) * GROUP)),
      )}
    </div>
  );
}

function group(blocks: Block[]) {
  const drawBlock = (block: Block) => <Memo inputs={[block]} draw={() => renderBlock(block)} />;
  return <Memo inputs={blocks} draw={() => <div>{blocks.map(drawBlock)}</div>} />;
}
