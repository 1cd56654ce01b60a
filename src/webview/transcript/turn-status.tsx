import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { focusComposer, status } from '../state/panel';
import { NoticeView } from './notice';

export function TurnStatus({ asking }: { asking: boolean }) {
  const { running, resume, retry } = status.value;
  if (retry) return <Countdown key={retry.at} {...retry} />;
  if (running) {
    return asking ? null : (
      <p class="working">
        <Icon name="ellipsis" />
        Working
      </p>
    );
  }
  if (!resume) return null;
  const takeUp = () => {
    post({ type: 'resume' });
    focusComposer();
  };
  return (
    <button type="button" class="button primary" onClick={takeUp}>
      {resume === 'continue' ? 'Continue' : 'Retry'}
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
