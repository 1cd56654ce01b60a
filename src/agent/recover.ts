import type { Fault } from '../api/types';
import { settle } from '../conversation/settle';
import { barredDomains, explainRejection } from '../policy/explain';
import { applySetup } from './setup';
import type { Ending, TurnContext } from './turn-context';

/** Mends what a failed request blames, and returns nothing if the request is then worth sending again. */
export function recover(turn: TurnContext, fault: Fault): Ending | undefined {
  const { log } = turn;
  if (fault.kind === 'aborted') return {};
  if (fault.kind === 'container') {
    // Whatever is pending would need the container that is gone.
    settle(log);
    log.append({ type: 'sandbox-reset' });
    log.append({ type: 'note', text: '[Outrider] The sandbox was reset. Its files and variables are gone.' });
    return undefined;
  }
  if (log.history.hasUploads && /\bfile\b.*(not found|expired)/i.test(fault.apiMessage ?? '')) {
    settle(log);
    log.append({ type: 'digest', of: 'files' });
    log.append({
      type: 'notice',
      level: 'warning',
      text: 'A file of this chat is no longer stored at Anthropic. Upload it again if you need it.',
    });
    applySetup(turn);
    return undefined;
  }
  const apiMessage = fault.kind === 'rejected' ? (fault.apiMessage ?? '') : '';
  if (turn.dropFromSearch(barredDomains(apiMessage))) {
    applySetup(turn);
    return undefined;
  }
  const conflict = explainRejection(apiMessage, turn.policy());
  if (conflict !== undefined)
    return { notice: { level: 'error', text: conflict, remedy: 'showPolicy' }, resume: 'retry' };
  return { notice: { level: 'error', text: fault.text, remedy: fault.remedy }, resume: 'retry' };
}
