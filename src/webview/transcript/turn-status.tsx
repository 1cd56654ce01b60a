import { useEffect, useState } from 'preact/hooks';
import { duration } from '../cards/duration';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { draft, focusComposer, status } from '../state/panel';
import { NoticeView } from './notice';

const LABELS = { continue: 'Continue', retry: 'Retry', plan: 'Carry out plan' };

export function TurnStatus({ asking }: { asking: boolean }) {
  const { running, resume, retry, compacting, planReady, startedAt, silence } = status.value;
  if (retry) return <Countdown key={retry.at} {...retry} />;
  if (running || compacting) {
    return asking ? null : (
      <>
        {silence && <Quiet text={silence} />}
        <p class="working">
          <Icon name="ellipsis" />
          {compacting ? 'Compacting' : 'Working'}
          {startedAt && <Elapsed since={startedAt} />}
        </p>
      </>
    );
  }
  if (!resume && !planReady) return null;
  const goOn = () => {
    post(resume ? { type: 'resume' } : { type: 'carryOutPlan', text: draft.value });
    if (!resume) draft.value = '';
    focusComposer();
  };
  return (
    <button type="button" class="button primary" onClick={goOn}>
      {LABELS[resume ?? 'plan']}
    </button>
  );
}

function Quiet({ text }: { text: string }) {
  const retry = () => {
    post({ type: 'resume' });
    focusComposer();
  };
  return (
    <NoticeView notice={{ level: 'warning', text }}>
      <button type="button" class="button" onClick={retry}>
        Retry
      </button>
    </NoticeView>
  );
}

/** A timer is not announced, so a screen reader does not count the seconds aloud. */
function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - since) / 1000);
  return (
    <span role="timer" aria-live="off">
      {seconds > 0 && duration(seconds * 1000)}
    </span>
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
