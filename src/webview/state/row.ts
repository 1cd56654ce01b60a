import { signal, type Signal } from '@preact/signals';
import type { CallItem, CallState, Item } from '../../protocol';

/** An item on screen. Each has its own signals, so a change redraws that item alone. */
export interface Row {
  id: string;
  item: Signal<Item>;
  /** The calls that this item's script made. */
  nested: Signal<ScriptCalls | undefined>;
  /** The items of this call's subagent. */
  transcript: Signal<Row[]>;
  /** The user's choice to open or close it, which outlasts its time in the DOM. */
  open: Signal<boolean | undefined>;
  /** The new text of a message that is being edited, or the answer to a question as far as it is typed. */
  typed: Signal<string | undefined>;
}

/** More calls to one tool than this are folded into a line. */
export const FEW = 6;

export interface ToolCalls {
  name: string;
  rows: Row[];
  tally: Record<CallState, number>;
  asking: Set<Row>;
  failed: Set<Row>;
}

/** The calls that a script made. Their totals are kept up as they change, so a thousand cost no more than ten. */
export class ScriptCalls {
  /** `leading` holds the first few calls to each tool, in the order they were made. */
  readonly totals = signal<{ leading: { row: Row; tool: ToolCalls }[]; keptOut: number }>({ leading: [], keptOut: 0 });
  readonly #tools = new Map<string, ToolCalls>();
  readonly #counted = new Map<Row, { call: CallItem; tool: ToolCalls }>();

  record(row: Row, call: CallItem): void {
    const before = this.#counted.get(row);
    const tool = before?.tool ?? this.#add(row, call.group ?? call.name);
    if (before) tool.tally[before.call.state]--;
    tool.tally[call.state]++;
    if (call.approval) tool.asking.add(row);
    else tool.asking.delete(row);
    if (call.state === 'failed') tool.failed.add(row);
    else tool.failed.delete(row);
    this.#counted.set(row, { call, tool });
    const { leading, keptOut } = this.totals.value;
    this.totals.value = { leading, keptOut: keptOut + (call.keptOut ?? 0) - (before?.call.keptOut ?? 0) };
  }

  #add(row: Row, name: string): ToolCalls {
    const tally = { running: 0, waiting: 0, failed: 0, stopped: 0, done: 0 };
    const tool: ToolCalls = this.#tools.get(name) ?? { name, rows: [], tally, asking: new Set(), failed: new Set() };
    this.#tools.set(name, tool);
    if (tool.rows.push(row) <= FEW) this.totals.value.leading.push({ row, tool });
    return tool;
  }
}
