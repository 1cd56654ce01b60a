import type { UnknownItem } from '../../protocol';
import { Icon } from '../controls/icon';
import type { Row } from '../state/row';
import { CardLine } from './card-line';
import { Output } from './output';

export function UnknownCard({ row, block }: { row: Row; block: UnknownItem }) {
  const open = row.open.value ?? false;
  return (
    <div class="card" role="group" aria-label={block.type} data-state="done">
      <CardLine
        icon={<Icon name="json" />}
        title={block.type}
        open={open}
        onToggle={(value) => (row.open.value = value)}
      />
      {open && (
        <div class="card-body">
          <Output label="Outrider has no view for this kind of block. This is what the API sent." text={block.json} />
        </div>
      )}
    </div>
  );
}
