import type { ComponentChild } from 'preact';
import { count } from '../../base/text';
import type { CallItem, SubagentProgress } from '../../protocol';
import { IconButton } from '../controls/icon-button';
import { post } from '../host';
import type { Row } from '../state/row';
import { total } from '../usage/figures';
import { CardLine } from './card-line';
import { StateIcon } from './state-icon';

interface Props {
  row: Row;
  call: CallItem;
  progress: SubagentProgress;
  renderItem: (row: Row) => ComponentChild;
}

export function SubagentCard({ row, call, progress, renderItem }: Props) {
  const { id, title, state, reason } = call;
  const { step, searches, pages, files, cost } = progress;
  const open = row.open.value ?? false;
  const counts = [
    searches > 0 && `${searches} ${searches === 1 ? 'search' : 'searches'}`,
    pages > 0 && count(pages, 'page'),
    files > 0 && count(files, 'file'),
  ];
  const endings = { done: undefined, running: step, stopped: 'Stopped', waiting: 'Paused', failed: 'Failed' };
  const summary = [counts.filter(Boolean).join(', '), endings[state]].filter(Boolean).join(' · ');
  return (
    <div class="card subagent" role="group" aria-label={title} data-state={state}>
      <CardLine
        icon={<StateIcon state={state} />}
        title={title}
        meta={cost.dollars > 0 || cost.unpriced.length > 0 ? total(cost) : undefined}
        open={open}
        onToggle={(value) => (row.open.value = value)}
        action={
          state === 'running' && (
            <IconButton
              icon="debug-stop"
              label="End this subagent"
              onClick={() => post({ type: 'stopSubagent', callId: id })}
            />
          )
        }
      />
      {summary && (
        <p class="subagent-step" title={summary}>
          {summary}
        </p>
      )}
      {state === 'failed' && !open && <p class="card-reason">{reason}</p>}
      {open && <div class="nested">{row.transcript.value.map(renderItem)}</div>}
    </div>
  );
}
