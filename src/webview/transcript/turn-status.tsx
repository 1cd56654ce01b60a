import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { draft, focusComposer, setDraft, status } from '../state/panel';
import { NoticeView } from './notice';

const LABELS = { continue: 'Continue', retry: 'Retry', plan: 'Carry out plan' };

export function TurnStatus({ asking }: { asking: boolean }) {
  const { running, resume, retry, compacting, planReady } = status.value;
  if (retry) return <Countdown key={retry.at} {...retry} />;
  if (running || compacting) {
    return asking ? null : (
      <p class="working">
        <Icon name="ellipsis" />
        {compacting ? 'Compacting' : 'Working'}
      </p>
    );
  }
  if (!resume && !planReady) return null;
  const goOn = () => {
    post(resume ? { type: 'resume' } : { type: 'carryOutPlan', text: draft.value });
    if (!resume) setDraft('');
    focusComposer();
  };
  return (
    <button type="button" class="button primary" onClick={goOn}>
      {LABELS[resume ?? 'plan']}
    </button>
  );
}

function Countdown({ at, reason }: { at: number; reason: string }) {
  const secondsLeft = () => Math.ceil((at - Date.now()) / 1000);
  const [seconds, setSeconds] = useState(secondsLeft);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(secondsLeft()), 250);
    return () => clearInterval(timer);
  }, []);
  const text = `${reason}\nTrying again${seconds > 0 ? ` in ${seconds} s` : ''}…`;
  return <NoticeView notice={{ level: 'warning', text }} />;
}
