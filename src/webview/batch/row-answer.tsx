import type { ComponentChildren } from 'preact';
import type { Field, RowDetail } from '../../batch-protocol';
import { HostLink } from '../controls/host-link';
import { Icon } from '../controls/icon';
import { Link } from '../controls/link';
import { hostOf } from '../controls/web-url';
import { Markdown } from '../markdown/markdown';
import { Button, Notice, StatusIcon } from './parts';
import { toJob } from './state';

/** One row's inputs beside its whole answer, with where that came from. */
export function RowAnswer({ row, pending, action }: { row: RowDetail; pending?: boolean; action?: ComponentChildren }) {
  const { index, title, status, inputs, markdown, answers, error, sources, searches, files } = row;
  return (
    <article class="answer" aria-label={title}>
      <div class="answer-head">
        <h2>{title}</h2>
        <span class="answer-status">
          {pending ? <Icon name="loading" spin /> : <StatusIcon status={status} />}
          {pending ? 'asking…' : row.statusWords}
        </span>
        {row.canRetry && <Button onClick={() => toJob({ type: 'retryRow', index })}>Retry</Button>}
        {action}
      </div>
      <div class="answer-body">
        {inputs.length > 0 && <Fields fields={inputs} />}
        <div class="answer-main">
          {error && <Notice level={status === 'errored' ? 'error' : 'warning'}>{error}</Notice>}
          {markdown && <Markdown text={markdown} />}
          {answers.length > 0 && <Fields fields={answers} />}
          <List name="Sources" icon="globe">
            {sources.map(({ title, url }) => (
              <>
                <Link url={url}>{title}</Link> <span class="quiet">{hostOf(url)}</span>
              </>
            ))}
          </List>
          <List name="Searches" icon="search">
            {searches}
          </List>
          <List name="Files" icon="file">
            {files.map(({ name, path }) => (
              <HostLink message={{ type: 'openFile', path }} title={path}>
                {name}
              </HostLink>
            ))}
          </List>
        </div>
      </div>
    </article>
  );
}

function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl class="fields">
      {fields.map(({ name, value }) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function List({ name, icon, children }: { name: string; icon: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <div>
      <p class="list-name">{name}</p>
      <ul class="found" aria-label={name}>
        {children.map((child) => (
          <li>
            <Icon name={icon} />
            <span>{child}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
