import type { CallDetail, CallItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { CodeBlock } from '../markdown/code-block';
import { ExitCode, Output } from './output';
import { partialField } from './partial-json';

export function Sandbox({ call, detail }: { call: CallItem; detail: Extract<CallDetail, { type: 'code' }> }) {
  const fields = detail.language === 'bash' ? ['command'] : ['code', 'file_text', 'new_str'];
  const code = detail.code || partialField(call.input, fields);
  return (
    <>
      <p class="caption">
        <Icon name="cloud" />
        Anthropic’s sandbox, not your machine
      </p>
      {code && <CodeBlock code={code.replace(/^\n+|\n$/g, '')} language={detail.language} />}
      <Output label="Output" text={call.output} />
      {detail.encrypted && <p class="caption">The output is encrypted, so only the model can read it.</p>}
      <Output label="Error output" text={detail.stderr} />
      <ExitCode code={detail.exitCode} />
    </>
  );
}
