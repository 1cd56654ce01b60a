import type { CallState } from '../../protocol';
import { Icon } from '../controls/icon';

const LOOKS: Record<CallState, { name: string; label: string }> = {
  running: { name: 'loading', label: 'Running' },
  waiting: { name: 'clockface', label: 'Waiting' },
  done: { name: 'check', label: 'Done' },
  failed: { name: 'error', label: 'Failed' },
  stopped: { name: 'circle-slash', label: 'Stopped' },
};

export function StateIcon({ state }: { state: CallState }) {
  return <Icon {...LOOKS[state]} spin={state === 'running'} />;
}
