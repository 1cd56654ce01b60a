import { useRef } from 'preact/hooks';
import type { Decision, JobView } from '../../batch-protocol';
import { Button, Notice, StatusIcon } from './parts';
import { toJob } from './state';

const decide = (decision: Decision) => toJob({ type: 'decide', decision });
const number = (amount: number) => amount.toLocaleString('en-US');

/** How far the job is, what it has cost, and what can be done about it. */
export function JobSummary({ view }: { view: JobView }) {
  const { state, prompt, rows, tally, processed, cost, notice, decisions, output, noun } = view;
  const ended = tally.filter(({ status }) => !['running', 'waiting', 'unconfirmed'].includes(status));
  const finished = ended.reduce((sum, each) => sum + each.rows, 0);
  const labels: Partial<Record<Decision, string>> = {
    retryFailed: noun === 'row' ? 'Retry Failed Rows' : 'Retry Failed Files',
    open: 'Open File',
    saveAs: 'Save As…',
    cancel: 'Cancel',
    remove: 'Remove…',
  };
  return (
    <section class="summary" aria-label="Progress">
      <p class="job-prompt" title={prompt}>
        {prompt}
      </p>
      {state === 'running' && (
        <progress max={rows} value={Math.min(rows, finished + processed)} aria-label="Finished" />
      )}
      <div class="summary-line">
        <p class="counts" role="status">
          {tally.map(({ status, rows, words }) => (
            <span key={status}>
              <StatusIcon status={status} />
              <strong>{number(rows)}</strong> {words}
              {status === 'running' && processed > 0 && ` (${number(processed)} processed)`}{' '}
            </span>
          ))}
          <span class="quiet">{cost}</span>
        </p>
        <div class="actions">
          {decisions.map((decision) => (
            <Button
              key={decision}
              primary={decision === 'retryFailed'}
              title={decision === 'open' ? output : undefined}
              onClick={() => decide(decision)}
            >
              {labels[decision]}
            </Button>
          ))}
        </div>
      </div>
      <div role="alert">{notice && <JobNotice notice={notice} />}</div>
    </section>
  );
}

function JobNotice({ notice: { level, text, budget, decisions } }: { notice: NonNullable<JobView['notice']> }) {
  const field = useRef<HTMLInputElement>(null);
  return (
    <Notice level={level}>
      <p>{text}</p>
      <div class="actions">
        {budget !== undefined && (
          <>
            <input ref={field} class="field" inputMode="decimal" aria-label="Budget in dollars" defaultValue={budget} />
            <Button primary onClick={() => toJob({ type: 'setBudget', typed: field.current?.value ?? '' })}>
              Raise Budget
            </Button>
          </>
        )}
        {decisions.map(({ decision, label }, at) => (
          <Button key={decision} primary={at === 0} onClick={() => decide(decision)}>
            {label}
          </Button>
        ))}
      </div>
    </Notice>
  );
}
