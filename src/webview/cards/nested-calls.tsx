import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';
import type { CallState } from '../../protocol';
import type { Row } from '../state/chat-view';
import { CardLine } from './card-line';
import { StateIcon } from './state-icon';

/** More calls to one tool than this are folded into a line. */
const FEW = 6;
const PAGE = 50;

interface Props {
  rows: readonly Row[];
  renderCall: (row: Row) => ComponentChild;
}

export function NestedCalls({ rows, renderCall }: Props) {
  if (rows.length === 0) return null;
  const nameOf = (row: Row) => {
    const item = row.item.peek();
    return item.kind === 'call' ? item.name : '';
  };
  const byName = Map.groupBy(rows, nameOf);
  return (
    <div class="nested">
      {rows.flatMap((row) => {
        const name = nameOf(row);
        const alike = byName.get(name) ?? [];
        if (alike.length <= FEW) return [renderCall(row)];
        return alike[0] === row ? [<Fold key={name} name={name} rows={alike} renderCall={renderCall} />] : [];
      })}
      <KeptOut rows={rows} />
    </div>
  );
}

function KeptOut({ rows }: Pick<Props, 'rows'>) {
  const bytes = rows.reduce((sum, { item: { value } }) => sum + (value.kind === 'call' ? (value.keptOut ?? 0) : 0), 0);
  const size =
    bytes < 1e3 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return bytes > 0 ? <p class="caption">{size} stayed out of the model's context</p> : null;
}

function Fold({ name, rows, renderCall }: Props & { name: string }) {
  const [open, setOpen] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const tally: Record<CallState, number> = { running: 0, waiting: 0, failed: 0, stopped: 0, done: 0 };
  const shown = rows.filter((row, index) => {
    const item = row.item.value;
    if (item.kind !== 'call') return false;
    tally[item.state]++;
    return item.approval !== undefined || (open && index < limit);
  });
  const state = (['running', 'waiting', 'failed', 'stopped'] as const).find((each) => tally[each] > 0) ?? 'done';
  const counted = tally.running + tally.waiting > 0 ? (['done', 'failed'] as const) : (['failed', 'stopped'] as const);
  const meta = counted.flatMap((each) => (tally[each] > 0 ? `${tally[each]} ${each}` : [])).join(', ');
  const title = `${name} × ${rows.length}`;
  return (
    <div class="card" role="group" aria-label={title} data-state={state}>
      <CardLine icon={<StateIcon state={state} />} title={title} meta={meta} open={open} onToggle={setOpen} />
      {shown.length > 0 && (
        <div class="nested">
          {shown.map(renderCall)}
          {open && rows.length > limit && (
            <button type="button" class="text-button" onClick={() => setLimit(limit + PAGE)}>
              Show {Math.min(PAGE, rows.length - limit)} more
            </button>
          )}
        </div>
      )}
    </div>
  );
}
