import type { Remedy } from '../../protocol';
import { post } from '../host';

const LABELS: Record<Remedy, string> = {
  setApiKey: 'Set API Key',
  setWorkspaceId: 'Set Workspace ID',
  setAliases: 'Set Model Aliases',
  chooseProvider: 'Choose Provider',
  openSettings: 'Open Settings',
  showLog: 'Show Log',
  newChat: 'New Chat',
  showInstructions: 'Show Instructions and Skills',
  showPolicy: 'Show Policy',
  allowHttp: 'Review Connection',
  selectModel: 'Select Model',
  compactChat: 'Compact Chat',
  exportChat: 'Export Chat',
  checkConnection: 'Check Connection',
  setPrices: 'Set Prices',
};

export function RemedyButton({ remedy, primary, disabled }: { remedy: Remedy; primary?: boolean; disabled?: boolean }) {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      disabled={disabled}
      onClick={() => post({ type: 'remedy', remedy })}
    >
      {LABELS[remedy]}
    </button>
  );
}
