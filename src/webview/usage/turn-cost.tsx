import { useRef } from 'preact/hooks';
import type { Cost } from '../../protocol';
import type { Row } from '../state/row';
import { CostTable } from './cost-table';
import { total } from './figures';

export function TurnCost({ row, cost }: { row: Row; cost: Cost }) {
  const open = row.open.value ?? false;
  const box = useRef<HTMLDivElement>(null);
  const toggle = () => {
    row.open.value = !open;
    // The cost ends a turn, so its table mostly opens below the edge of the view.
    requestAnimationFrame(() => box.current?.scrollIntoView({ block: 'nearest' }));
  };
  return (
    <div class="turn-cost" ref={box}>
      <button
        type="button"
        class="chip"
        aria-label={`This turn: ${total(cost)}`}
        title="What this turn cost"
        aria-expanded={open}
        onClick={toggle}
      >
        {total(cost)}
      </button>
      {open && <CostTable cost={cost} label="Cost of this turn" />}
    </div>
  );
}
