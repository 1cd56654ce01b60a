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

const MISS_CAUSES: Record<Cost['cacheMisses'][number]['cause'], string> = {
  time: 'it had expired during a pause',
  model: 'the model changed',
  effort: 'the effort changed',
  tools: 'the tools changed',
  policy: 'the policy changed',
  instructions: 'the instructions changed',
  history: 'the chat was compacted or cut back',
  media: 'an image or PDF was added',
  unknown: 'nothing changed here, so the cause lies with the API or a gateway',
};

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
          {cost.sandbox.amount > 0 && (
            <tr>
              <th scope="row">Sandbox</th>
              <td>{count(Math.ceil(cost.sandbox.amount))} min</td>
              <td>{dollars(cost.sandbox.dollars, 4)}</td>
            </tr>
          )}
        </tbody>
      </table>
      {cost.cacheMisses.map(({ cause, requests, tokens }) => (
        <p key={cause}>
          {requests === 1 ? 'A request' : `${count(requests)} requests`} missed the cache for {count(tokens)} tokens:{' '}
          {MISS_CAUSES[cause]}.
        </p>
      ))}
      {cost.sandbox.amount > 0 && <p>Sandbox time is free until your organization has used its monthly hours.</p>}
      {cost.estimated && <p>The gateway reported no usage, so the tokens are estimated.</p>}
      {unknown && (
        <>
          <p>No price is known for {cost.unpriced.join(', ')}.</p>
          <RemedyButton remedy="setPrices" />
        </>
      )}
    </div>
  );
}
