import type { Cost } from '../../protocol';
import type { Row } from '../state/row';
import { CostTable } from './cost-table';
import { total } from './figures';

export function TurnCost({ row, cost }: { row: Row; cost: Cost }) {
  const open = row.open.value ?? false;
  return (
    <div class="turn-cost">
      <button
        type="button"
        class="chip"
        aria-label={`This turn: ${total(cost)}`}
        title="What this turn cost"
        aria-expanded={open}
        onClick={() => (row.open.value = !open)}
      >
        {total(cost)}
      </button>
      {open && <CostTable cost={cost} label="Cost of this turn" />}
    </div>
  );
}
