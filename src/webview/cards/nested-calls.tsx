import type { ComponentChild } from 'preact';
import { useState } from 'preact/hooks';
import { byteSize, shorten } from '../../base/text';
import { FEW, type Row, type ScriptCalls, type ToolCalls } from '../state/row';
import { CardLine } from './card-line';
import { StateIcon } from './state-icon';

const PAGE = 50;
/** How many calls a closed fold names, and how many of its failures it shows. */
const NAMED = 3;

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
  const { name, rows, tally, asking, failed } = tool;
  const [open, setOpen] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const failuresFirst = new Set([...failed, ...rows.slice(0, open ? limit : 0)]);
  const shown = [...new Set([...[...failuresFirst].slice(0, open ? limit : NAMED), ...asking])];
  const state = (['running', 'waiting', 'failed', 'stopped'] as const).find((each) => tally[each] > 0) ?? 'done';
  const counted = tally.running + tally.waiting > 0 ? (['done', 'failed'] as const) : (['failed', 'stopped'] as const);
  const meta = counted.flatMap((each) => (tally[each] > 0 ? `${tally[each]} ${each}` : [])).join(', ');
  const title = `${name} × ${rows.length}`;
  return (
    <div class="card" role="group" aria-label={title} data-state={state}>
      <CardLine icon={<StateIcon state={state} />} title={title} meta={meta} open={open} onToggle={setOpen} />
      {!open && <p class="card-reason">{naming(rows)}</p>}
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

/** Such as "Read a.ts, b.ts, c.ts and 497 more". */
function naming(rows: Row[]): string {
  const [first = '', ...others] = rows
    .slice(0, NAMED)
    .map(({ item }) => (item.value.kind === 'call' ? item.value.title : ''));
  const verb = first.slice(0, first.indexOf(' ') + 1);
  const rest = others.map((title) => (title.startsWith(verb) ? title.slice(verb.length) : title));
  return `${[first, ...rest].map((title) => shorten(title, 60)).join(', ')} and ${rows.length - NAMED} more`;
}
