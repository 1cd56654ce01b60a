import { useState } from 'preact/hooks';
import type { SentFile } from '../../data-sent-protocol';
import { Revealed } from '../controls/revealed';
import { Pager } from './pager';
import { goToRequest } from './state';

const FILES_ON_PAGE = 50;

function RequestLink({ label, number }: { label: string; number: number }) {
  return (
    <td class="figure" data-label={label}>
      <button type="button" class="text-button" aria-label={`Request ${number}`} onClick={() => goToRequest(number)}>
        {number}
      </button>
    </td>
  );
}

function Row({ path, ways, first, last, certain, deniedNow }: SentFile) {
  return (
    <tr>
      <th scope="row">
        <code>
          <Revealed text={path} />
        </code>{' '}
        {!certain && <span class="tag">May have been sent</span>} {deniedNow && <span class="tag">Now denied</span>}
      </th>
      <td data-label="Sent in">{ways.join(', ')}</td>
      <RequestLink label="First request" number={first} />
      <RequestLink label="Last request" number={last} />
    </tr>
  );
}

export function Files({ files }: { files: SentFile[] }) {
  const [{ filter, place }, show] = useState({ filter: '', place: 0 });
  const found = files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  const from = place - (place % FILES_ON_PAGE);
  const rows = found.slice(from, from + FILES_ON_PAGE);
  return (
    <section aria-labelledby="files">
      <div class="heading">
        <h2 id="files">Files that left</h2>
        <span class="badge">{files.length.toLocaleString('en-US')}</span>
        {files.length > FILES_ON_PAGE && (
          <input
            class="field"
            aria-label="Filter files"
            placeholder="Filter files"
            value={filter}
            onInput={({ currentTarget }) => show({ filter: currentTarget.value, place: 0 })}
          />
        )}
        <Pager
          of="files"
          from={from}
          shown={rows.length}
          total={found.length}
          go={(to) => show({ filter, place: to })}
        />
      </div>
      <p class="remark">
        Some or all of the text of these files went to the API. An error, a summary or a subagent's answer counts for
        every file that it could quote. What a command or an MCP server read cannot be seen, and is not listed.
      </p>
      {rows.length === 0 ? (
        <p class="none">{files.length === 0 ? 'None.' : 'No file matches.'}</p>
      ) : (
        <table>
          <thead>
            <tr>
              <th scope="col">File</th>
              <th scope="col">Sent in</th>
              <th scope="col" class="figure">
                First request
              </th>
              <th scope="col" class="figure">
                Last request
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((file) => (
              <Row key={file.path} {...file} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
