import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';
import { byteSize } from '../../base/text';
import { FEW, type Row, type ScriptCalls, type ToolCalls } from '../state/row';
import { CardLine } from './card-line';
import { StateIcon } from './state-icon';

const PAGE = 50;

type RenderCall = (row: Row) => ComponentChild;

export function NestedCalls({ calls, renderCall }: { calls: ScriptCalls; renderCall: RenderCall }) {
  const { leading, keptOut } = calls.totals.value;
  return (
    <div class="nested">
      {leading.flatMap(({ row, tool }) => {
        if (tool.rows.length <= FEW) return [renderCall(row)];
        return tool.rows[0] === row ? [<Fold key={tool.name} tool={{ ...tool }} renderCall={renderCall} />] : [];
      })}
      {keptOut > 0 && <p class="caption kept-out">{byteSize(keptOut)} stayed out of the model's context</p>}
    </div>
  );
}

/** `tool` changes in place, so it takes a copy to have this drawn again. */
function Fold({ tool, renderCall }: { tool: ToolCalls; renderCall: RenderCall }) {
  const { name, rows, tally, asking } = tool;
  const [open, setOpen] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const shown = [...new Set([...rows.slice(0, open ? limit : 0), ...asking])];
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
