import { byteSize, count } from '../../base/text';
import type { DataSentView, Delivery, Destination } from '../../data-sent-protocol';
import { Revealed } from '../controls/revealed';

const KINDS = { api: 'The API', command: 'Hosts reached by commands', mcp: 'MCP servers' };

const COLUMNS: Record<string, Delivery[]> = {
  Sent: ['sent'],
  'May have been sent': ['unknown', 'waiting'],
  'Attempted, not sent': ['not-sent'],
  'Refused by policy': ['refused'],
};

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
      {Object.entries(COLUMNS).map(([label, deliveries]) => {
        const total = deliveries.reduce((sum, delivery) => sum + counts[delivery], 0);
        return (
          <td key={label} data-label={label} class={total > 0 ? 'figure' : 'figure quiet'}>
            {total.toLocaleString('en-US')}
          </td>
        );
      })}
      <td class="figure" data-label="Size">
        {bytes === undefined ? <span class="quiet">Not seen</span> : byteSize(bytes)}
      </td>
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
            {[...Object.keys(COLUMNS), 'Size'].map((heading) => (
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
