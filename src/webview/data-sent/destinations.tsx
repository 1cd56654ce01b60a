import { byteSize, count } from '../../base/text';
import type { DataSentView, Destination } from '../../data-sent-protocol';
import { Revealed } from '../controls/revealed';

const KINDS = { api: 'The API', command: 'Hosts reached by commands', mcp: 'MCP servers' };

const Figure = ({ value }: { value: number }) => (
  <td class={value > 0 ? 'figure' : 'figure quiet'}>{value.toLocaleString('en-US')}</td>
);

function Row({ name, counts, bytes, uses }: Destination) {
  return (
    <tr>
      <th scope="row">
        <details>
          <summary>
            <Revealed text={name} />
          </summary>
          <ul class="uses quiet">
            {uses.map(({ text, times }) => (
              <li key={text}>
                {times.toLocaleString('en-US')} × <Revealed text={text} />
              </li>
            ))}
          </ul>
        </details>
      </th>
      <Figure value={counts.sent} />
      <Figure value={counts.unknown + counts.waiting} />
      <Figure value={counts['not-sent']} />
      <Figure value={counts.refused} />
      <td class="figure">{bytes === undefined ? <span class="quiet">Not seen</span> : byteSize(bytes)}</td>
    </tr>
  );
}

export function Destinations(props: Pick<DataSentView, 'destinations' | 'unconfinedCommands'>) {
  const { destinations, unconfinedCommands } = props;
  return (
    <section aria-labelledby="destinations">
      <h2 id="destinations">Destinations</h2>
      <table>
        <thead>
          <tr>
            <th scope="col">Destination</th>
            {['Sent', 'May have been sent', 'Attempted, not sent', 'Refused by policy', 'Size'].map((heading) => (
              <th scope="col" class="figure" key={heading}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        {Object.entries(KINDS).map(([kind, heading]) => {
          const rows = destinations.filter((each) => each.kind === kind);
          return (
            <tbody key={kind}>
              <tr class="group">
                <th scope="rowgroup" colSpan={6}>
                  {heading} {rows.length === 0 && <span class="quiet">None recorded</span>}
                </th>
              </tr>
              {rows.map((row) => (
                <Row key={row.name} {...row} />
              ))}
            </tbody>
          );
        })}
      </table>
      {unconfinedCommands > 0 && (
        <p class="remark">
          {count(unconfinedCommands, 'command')} ran unconfined, or may have. Outrider cannot see which hosts such a
          command reaches.
        </p>
      )}
    </section>
  );
}
