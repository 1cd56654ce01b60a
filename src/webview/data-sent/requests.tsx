import { Fragment } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { byteSize, count } from '../../base/text';
import type { DataSentView, Delivery, Part, SentRequest } from '../../data-sent-protocol';
import { Icon } from '../controls/icon';
import { Revealed } from '../controls/revealed';
import { Pager } from './pager';
import { send, sought } from './state';

const DELIVERIES: Record<Delivery, { icon: string; words: string }> = {
  sent: { icon: 'check', words: 'Sent' },
  waiting: { icon: 'watch', words: 'No answer yet' },
  unknown: { icon: 'question', words: 'May have been sent' },
  'not-sent': { icon: 'debug-disconnect', words: 'Attempted, not sent' },
  refused: { icon: 'circle-slash', words: 'Refused by policy, not sent' },
};
const NO_ANSWER = 'No answer came, so nobody can know how much of it arrived.';
const UNFOLDED_FILES = 5;

function Lines({ lines, folded }: { lines: string[]; folded?: string }) {
  const list = (
    <ul>
      {lines.map((line, index) => (
        <li key={index}>
          <code>
            <Revealed text={line} />
          </code>
        </li>
      ))}
    </ul>
  );
  if (lines.length === 0 || folded === undefined) return list;
  return (
    <details>
      <summary>{folded}</summary>
      {list}
    </details>
  );
}

function PartRow({ kind, text, files, names = [] }: Part) {
  return (
    <>
      <dt>{kind}</dt>
      <dd>
        <Revealed text={text} />
        <Lines lines={files} folded={files.length > UNFOLDED_FILES ? count(files.length, 'file') : undefined} />
        <Lines lines={names} folded={`Names ${count(names.length, 'file')}, without the text`} />
      </dd>
    </>
  );
}

function Request(request: SentRequest) {
  const { number, time, method, host, endpoint, delivery, status, requestId, parts, serverCalls } = request;
  const element = useRef<HTMLElement>(null);
  const link = sought.value?.number === number ? sought.value : undefined;
  useEffect(() => {
    if (link) element.current?.focus();
  }, [link]);
  const reason = delivery === 'unknown' ? NO_ANSWER : request.reason;
  const facts = [`${time.slice(0, 19).replace('T', ' ')} UTC`, ...request.models, byteSize(request.bytes)];
  return (
    <article ref={element} tabIndex={-1} aria-label={`Request ${number}`} class={request.subagent && 'nested'}>
      <span class="number">{number}</span>
      <div>
        <div class="line">
          <h3>
            <Revealed text={`${method} ${host}${endpoint}`} />
          </h3>
          <span class="delivery" data-delivery={delivery}>
            <Icon name={DELIVERIES[delivery].icon} />
            {DELIVERIES[delivery].words}
            {status !== undefined && `, answered ${status}`}
          </span>
        </div>
        <p class="remark">
          <Revealed text={[...facts, requestId, request.policy].filter(Boolean).join(' · ')} />
        </p>
        {reason && (
          <p>
            <Revealed text={reason} />
          </p>
        )}
        <dl>
          {parts.map((part, index) => (
            <PartRow key={index} {...part} />
          ))}
          {request.serverTools.length > 0 && (
            <>
              <dt>Server tools</dt>
              <dd>
                <Lines lines={serverCalls} />
                <Lines lines={request.serverTools} folded={`${request.serverTools.length} offered`} />
              </dd>
            </>
          )}
        </dl>
      </div>
    </article>
  );
}

export function Requests({ from, total, rows }: DataSentView['requests']) {
  const go = (place: number) => {
    sought.value = undefined;
    // The last page moves on with a running turn.
    send({ type: 'requests', wanted: place === total - 1 ? {} : { from: place } });
  };
  return (
    <section aria-labelledby="requests">
      <div class="heading">
        <h2 id="requests">Requests to the API</h2>
        <span class="badge">{total.toLocaleString('en-US')}</span>
        <Pager of="requests" from={from} shown={rows.length} total={total} go={go} />
      </div>
      <p class="remark">
        Each request repeats the chat so far, with the model's own words, and lists here what it added. A message also
        carries the date, the mode, the shell and the paths of the workspace's folders.
      </p>
      {total === 0 && <p class="none">None.</p>}
      {rows.map((row, index) => (
        <Fragment key={row.number}>
          {row.subagent && row.subagent.id !== rows[index - 1]?.subagent?.id && (
            <h3 class="nested subagent">
              Subagent: <Revealed text={row.subagent.task} />
            </h3>
          )}
          <Request {...row} />
        </Fragment>
      ))}
    </section>
  );
}
