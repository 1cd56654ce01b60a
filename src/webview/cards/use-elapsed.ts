import { useEffect, useState } from 'preact/hooks';

/** The time since a moment, in milliseconds and to the second. It counts for as long as a moment is given. */
export function useElapsed(since: number | undefined): number | undefined {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (since === undefined) return;
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [since]);
  return since === undefined ? undefined : Math.floor((Date.now() - since) / 1000) * 1000;
}
