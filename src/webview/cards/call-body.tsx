import type { CallItem } from '../../protocol';
import { TodoList } from '../composer/todos';
import { Link } from '../controls/link';
import { hostOf } from '../controls/web-url';
import { Command } from './command';
import { Diff } from './diff';
import { ExitCode, Output } from './output';
import { indented } from './partial-json';
import { Sandbox } from './sandbox';

export function CallBody({ call }: { call: CallItem }) {
  const { detail, output } = call;
  const answerLabel = call.where === 'local' ? `Sent to the ${call.parent ? 'script' : 'model'}` : 'Result';
  switch (detail?.type) {
    case 'search':
      if (detail.results.length === 0) return <p class="caption">Nothing was found.</p>;
      return (
        <ul class="results">
          {detail.results.map(({ url, title, age }) => (
            <li>
              <Link url={url}>{title || url}</Link>
              <span class="caption">{[hostOf(url), age].filter(Boolean).join(' · ')}</span>
            </li>
          ))}
        </ul>
      );
    case 'fetch':
      return (
        <>
          <p class="page">
            {detail.title && <strong>{detail.title}</strong>}
            <Link url={detail.url}>{detail.url}</Link>
          </p>
          {detail.pdf && <p class="caption">A PDF, which the model reads as a document.</p>}
          <Output text={output} look="prose" />
        </>
      );
    case 'code':
      return <Sandbox call={call} detail={detail} />;
    case 'command':
      return (
        <>
          <Command {...detail} />
          <Output text={output} look="log" />
          <ExitCode code={detail.exitCode} />
        </>
      );
    case 'diff':
      return (
        <>
          <Diff files={detail.files} />
          <Output label={answerLabel} text={output} />
        </>
      );
    case 'todos':
      return <TodoList todos={detail.todos} />;
    case 'question':
      return <Output text={[detail.text, ...detail.options].join('\n• ')} look="prose" />;
    case undefined:
      return (
        <>
          <Output label="Input" text={indented(call.input)} />
          <Output label={answerLabel} text={output} />
        </>
      );
  }
}
