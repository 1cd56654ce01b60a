import { useEffect } from 'preact/hooks';
import type { CallItem } from '../../protocol';
import { post } from '../host';
import { images } from '../state/panel';

/** The images of a result. They are fetched when they come on screen, so that a long chat does not carry them all. */
export function CallImages({ call }: { call: CallItem }) {
  return (
    <>
      {Array.from({ length: call.images ?? 0 }, (_, index) => (
        <CallImage callId={call.id} index={index} alt={`Image ${index + 1} of ${call.title}`} />
      ))}
    </>
  );
}

function CallImage({ callId, index, alt }: { callId: string; index: number; alt: string }) {
  const source = images.value[`${callId}.${index}`];
  useEffect(() => {
    if (!source) post({ type: 'showCallImage', callId, index });
  }, [callId, index, source]);
  return source ? <img class="figure" src={source} alt={alt} /> : null;
}
