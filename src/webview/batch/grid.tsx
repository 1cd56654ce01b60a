import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Column, GridRow, Query } from '../../batch-protocol';
import { Icon } from '../controls/icon';
import { StatusIcon } from './parts';
import { useRows } from './state';

/** In pixels, as in grid.css. */
const ROW_HEIGHT = 24;
const CHARACTER = 7;
const CELL_PADDING = 20;
/** Rows are fetched in steps of this many, with a step to spare on either side of those in sight. */
const STEP = 20;

interface Props {
  label: string;
  columns: Column[];
  query: Query;
  /** Rows have a box that says whether they are sent. */
  ticks?: boolean;
  /** The index of the row that is open. */
  selected?: number;
  /** A click, Enter or Space. */
  onChoose: (row: GridRow) => void;
  /** The arrow keys have come to this row. */
  onReach?: (row: GridRow) => void;
  onSort?: (column: number) => void;
}

/** Draws only the rows in sight, which it asks the host for. */
export function Grid({ label, columns, query, ticks, selected, onChoose, onReach, onSort }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [inSight, setInSight] = useState(Math.ceil(innerHeight / ROW_HEIGHT));
  const [active, setActive] = useState(0);
  const page = useRows(query, Math.max(0, first - STEP), inSight + 3 * STEP);
  const total = page?.total ?? 0;
  const activeRow = page?.rows[active - page.from];

  useLayoutEffect(() => {
    const resized = () => setInSight(Math.ceil(innerHeight / ROW_HEIGHT));
    addEventListener('resize', resized);
    return () => removeEventListener('resize', resized);
  }, []);
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
    setActive(0);
  }, [JSON.stringify(query)]);

  function onKeyDown(event: KeyboardEvent) {
    const element = scroller.current;
    if (!element || event.target !== element) return;
    const fitting = Math.floor(element.clientHeight / ROW_HEIGHT) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: fitting, PageUp: -fitting, End: total, Home: -total }[
      event.key
    ];
    if (step !== undefined) {
      const next = Math.max(0, Math.min(total - 1, active + step));
      const top = next * ROW_HEIGHT;
      element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + 2 * ROW_HEIGHT - element.clientHeight);
      setActive(next);
      const row = page?.rows[next - page.from];
      if (row) onReach?.(row);
    } else if (activeRow && (event.key === 'Enter' || event.key === ' ')) onChoose(activeRow);
    else return;
    event.preventDefault();
  }

  const gutter = Math.max(2, String(total + 1).length) * 8 + (ticks ? 44 : 20);
  const widths = columns.map(({ width }) => width * CHARACTER + CELL_PADDING);
  const style = {
    '--columns': [`${gutter}px`, ...widths.map((width) => `minmax(${width}px, ${width}fr)`)].join(' '),
    '--width': `${widths.reduce((sum, width) => sum + width, gutter)}px`,
  };
  return (
    <div class="grid-frame">
      <div
        ref={scroller}
        class="grid"
        style={style}
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-rowcount={total + 1}
        aria-activedescendant={activeRow && `row-${active}`}
        onScroll={({ currentTarget }) => setFirst(Math.floor(currentTarget.scrollTop / ROW_HEIGHT / STEP) * STEP)}
        onKeyDown={onKeyDown}
      >
        <div class="grid-row grid-head" role="row" aria-rowindex={1}>
          <div role="columnheader" class="gutter">
            {ticks ? 'Send' : '#'}
          </div>
          {columns.map((column, at) => (
            <ColumnHeader
              column={column}
              sort={query.sort?.column === at ? query.sort : undefined}
              onSort={onSort && (() => onSort(at))}
            />
          ))}
        </div>
        <div class="grid-body" role="rowgroup" style={{ height: `${total * ROW_HEIGHT}px` }}>
          {page?.rows.map((row, offset) => {
            const at = page.from + offset;
            return (
              <div
                key={at}
                id={`row-${at}`}
                class={at === active ? 'grid-row active' : 'grid-row'}
                style={{ top: `${at * ROW_HEIGHT}px` }}
                role="row"
                aria-rowindex={at + 2}
                aria-selected={ticks ? undefined : row.index === selected}
                data-sent={row.sent}
                onClick={({ target }) => {
                  setActive(at);
                  if (!ticks || (target instanceof Element && target.closest('.gutter'))) onChoose(row);
                }}
              >
                <Cells row={row} columns={columns} />
              </div>
            );
          })}
        </div>
      </div>
      <p class="grid-note" role="status">
        {page &&
          (query.text || query.status) &&
          `${total.toLocaleString('en-US')} ${total === 1 ? 'match' : 'matches'}`}
      </p>
    </div>
  );
}

function ColumnHeader({ column, sort, onSort }: { column: Column; sort: Query['sort']; onSort?: () => void }) {
  const direction = sort?.descending ? 'descending' : 'ascending';
  const content = (
    <>
      {column.role === 'answer' && <Icon name="sparkle" />}
      {column.role === 'prompted' && !onSort && <Icon name="json" label="In the prompt" />}
      <span>{column.name}</span>
      {sort && <Icon name={sort.descending ? 'arrow-down' : 'arrow-up'} />}
    </>
  );
  return (
    <div role="columnheader" aria-sort={sort && direction} title={column.name}>
      {onSort ? (
        <button type="button" onClick={onSort}>
          {content}
        </button>
      ) : (
        content
      )}
    </div>
  );
}

function Cells({ row, columns }: { row: GridRow; columns: Column[] }) {
  return (
    <>
      <div role="rowheader" class="gutter">
        {row.sent !== undefined && (
          <span class="tick" role="checkbox" aria-checked={row.sent} aria-label="Send">
            {row.sent && <Icon name="check" />}
          </span>
        )}
        <span>{row.number}</span>
      </div>
      {columns.map(({ role }, at) => (
        <div role="gridcell" title={row.cells[at]}>
          {role === 'status' && row.status && <StatusIcon status={row.status} />}
          <span>{row.cells[at]}</span>
        </div>
      ))}
    </>
  );
}
