import type { Cost } from '../../protocol';
import { RemedyButton } from '../controls/remedy-button';
import { count, dollars } from './figures';

const PARTS = [
  ['input', 'Input'],
  ['cacheWrites', 'Cache writes'],
  ['cacheReads', 'Cache reads'],
  ['output', 'Output'],
  ['searches', 'Searches'],
] as const;

export function CostTable({ cost, label }: { cost: Cost; label: string }) {
  const unknown = cost.unpriced.length > 0;
  return (
    <div class="usage">
      <table>
        <caption>{label}</caption>
        <tbody>
          {PARTS.map(([part, name]) => (
            <tr key={part}>
              <th scope="row">{name}</th>
              <td>
                {count(cost[part].amount)}
                {part !== 'searches' && (cost[part].amount === 1 ? ' token' : ' tokens')}
              </td>
              <td>{unknown && part !== 'searches' ? 'unknown' : dollars(cost[part].dollars, 4)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {unknown && (
        <>
          <p>No price is known for {cost.unpriced.join(', ')}.</p>
          <RemedyButton remedy="setPrices" />
        </>
      )}
    </div>
  );
}
