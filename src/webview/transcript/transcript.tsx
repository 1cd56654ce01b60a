import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../controls/icon';
import type { ChatView } from '../state/chat-view';
import { focusComposer, waitsFor } from '../state/panel';
import { ItemView } from './item-view';
import { Scroller } from './scroller';
import { TurnStatus } from './turn-status';
import { Welcome } from './welcome';

export function Transcript({ chat }: { chat: ChatView }) {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller>(null);
  const rows = chat.visible.value;
  const { following, hasEarlier, hasLater } = chat.window;
  const [asking] = chat.approvals.value;

  useLayoutEffect(() => {
    if (viewport.current && content.current)
      scroller.current = new Scroller(viewport.current, content.current, chat.window);
    return () => scroller.current?.dispose();
  }, [chat]);
  useLayoutEffect(() => scroller.current?.drawn(), [rows]);

  const jump = () => {
    chat.window.follow();
    focusComposer();
  };
  return (
    <div class="transcript">
      <div
        class="viewport"
        ref={viewport}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        data-following={following.value}
      >
        <div class="items" ref={content}>
          {chat.empty.value && <Welcome />}
          {hasEarlier.value && (
            <button type="button" class="text-button more" onClick={() => scroller.current?.turn(-1)}>
              Show earlier
            </button>
          )}
          {rows.map((row) => (
            <ItemView key={row.id} row={row} />
          ))}
          {hasLater.value ? (
            <button type="button" class="text-button more" onClick={() => scroller.current?.turn(1)}>
              Show later
            </button>
          ) : (
            <div class="turn-status">
              <TurnStatus asking={asking !== undefined} />
            </div>
          )}
        </div>
      </div>
      {!following.value && (
        <button
          type="button"
          class="jump"
          title="Go to the end"
          aria-label={asking ? undefined : 'Go to the end'}
          onClick={jump}
        >
          {asking && waitsFor(asking)}
          <Icon name="arrow-down" />
        </button>
      )}
    </div>
  );
}
