import { useEffect, useState } from 'preact/hooks';
import { IconButton } from './icon-button';

const LOOKS = {
  ready: { icon: 'copy', label: 'Copy' },
  copied: { icon: 'check', label: 'Copied' },
  refused: { icon: 'error', label: 'The clipboard is not available' },
};

export function CopyButton({ text }: { text: string }) {
  const [state, setState] = useState<keyof typeof LOOKS>('ready');
  useEffect(() => {
    if (state === 'ready') return;
    const timer = setTimeout(() => setState('ready'), 1500);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setState('copied');
    } catch {
      setState('refused');
    }
  }
  return <IconButton {...LOOKS[state]} onClick={() => void copy()} />;
}
