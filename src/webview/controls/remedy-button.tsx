import type { Remedy } from '../../protocol';
import { post } from '../host';

const LABELS: Record<Remedy, string> = {
  setApiKey: 'Set API Key',
  openSettings: 'Open Settings',
  showLog: 'Show Log',
  newChat: 'New Chat',
  showPolicy: 'Show Policy',
  allowHttp: 'Review Connection',
};

export function RemedyButton({ remedy, primary }: { remedy: Remedy; primary?: boolean }) {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      onClick={() => post({ type: 'remedy', remedy })}
    >
      {LABELS[remedy]}
    </button>
  );
}
