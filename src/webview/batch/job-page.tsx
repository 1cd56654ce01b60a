import { useEffect, useState } from 'preact/hooks';
import { count } from '../../base/text';
import type { JobView, Query } from '../../batch-protocol';
import { IconButton } from '../controls/icon-button';
import { Grid } from './grid';
import { JobSummary } from './job-summary';
import { Button, Header, Tabs } from './parts';
import { RowAnswer } from './row-answer';
import { useDetails } from './state';

/** How many files' sections of a report are on screen at once. */
const REPORT_PAGE = 25;
/** A filter reads every answer, so it waits for a pause in the typing. */
const TYPING_MS = 150;

export function JobPage({ view }: { view: JobView }) {
  const { title, about, rows, noun, state } = view;
  const [wanted, setWanted] = useState<'Report' | 'Files'>();
  const shown = wanted ?? (noun === 'file' && state === 'results' ? 'Report' : 'Files');
  return (
    <main class="page">
      <Header
        title={title}
        about={`${count(rows, noun)} · ${about}`}
        step={state === 'running' ? 'Running' : 'Results'}
      />
      <JobSummary view={view} />
      {noun === 'file' && <Tabs names={['Report', 'Files']} shown={shown} onShow={setWanted} />}
      {shown === 'Report' ? <Report files={rows} /> : <Results view={view} />}
    </main>
  );
}

function Results({ view: { columns, tally } }: { view: JobView }) {
  const [typed, setTyped] = useState('');
  const [query, setQuery] = useState<Query>({ text: '' });
  const [open, setOpen] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setQuery((before) => ({ ...before, text: typed })), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  // Once its last row has gone, as after a retry, a status filters no more.
  const status = tally.find((each) => each.status === query.status)?.status;

  /** Ascending, descending, and then the input's order again. */
  function sortBy(column: number) {
    const same = query.sort?.column === column ? query.sort : undefined;
    setQuery({ ...query, sort: same?.descending ? undefined : { column, descending: same !== undefined } });
  }
  function close() {
    setOpen(undefined);
    document.querySelector<HTMLElement>('[role=grid]')?.focus();
  }
  return (
    <section
      class="results"
      aria-label="Rows"
      onKeyDown={({ key }) => key === 'Escape' && open !== undefined && close()}
    >
      <div class="results-rows">
        <div class="toolbar">
          <input
            class="field filter"
            aria-label="Filter"
            placeholder="Filter"
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          <select
            class="field"
            aria-label="Status"
            value={status ?? ''}
            onChange={({ currentTarget }) =>
              setQuery({ ...query, status: tally.find((each) => each.status === currentTarget.value)?.status })
            }
          >
            <option value="">Any status</option>
            {tally.map((each) => (
              <option key={each.status} value={each.status}>
                {each.words}
              </option>
            ))}
          </select>
        </div>
        <Grid
          label="Results"
          columns={columns}
          query={{ ...query, status }}
          selected={open}
          onChoose={({ index }) => setOpen(index)}
          onReach={({ index }) => open !== undefined && setOpen(index)}
          onSort={sortBy}
        />
      </div>
      {open !== undefined && <Detail index={open} onClose={close} />}
    </section>
  );
}

function Detail({ index, onClose }: { index: number; onClose: () => void }) {
  const [row] = useDetails([index]);
  return (
    <div class="detail" role="group" aria-label="Details" tabIndex={0}>
      {row && (
        <RowAnswer key={row.index} row={row} action={<IconButton icon="close" label="Close" onClick={onClose} />} />
      )}
    </div>
  );
}

function Report({ files }: { files: number }) {
  const [from, setFrom] = useState(0);
  const to = Math.min(files, from + REPORT_PAGE);
  const rows = useDetails(Array.from({ length: to - from }, (_, at) => from + at));
  return (
    <>
      <div key={from} class="answers report" role="tabpanel" aria-label="Report" tabIndex={0}>
        {rows.map((row) => (
          <RowAnswer key={row.index} row={row} />
        ))}
      </div>
      {files > REPORT_PAGE && (
        <footer class="foot">
          <p class="verdict" role="status">
            Files {from + 1} to {to} of {files}
          </p>
          <Button disabled={from === 0} onClick={() => setFrom(from - REPORT_PAGE)}>
            Previous
          </Button>
          <Button disabled={to === files} onClick={() => setFrom(to)}>
            Next
          </Button>
        </footer>
      )}
    </>
  );
}
