import { CopyButton } from '../controls/copy-button';
import { IconButton } from '../controls/icon-button';
import { Memo } from '../controls/memo';
import { post } from '../host';
import { codeChunks } from './code-chunks';
import { Highlighted } from './highlighted';

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div class="code-block">
      <pre tabIndex={0}>
        <code>
          {codeChunks(code).map((chunk) => (
            <Memo
              inputs={[chunk, language]}
              draw={() => (
                <span class="chunk">
                  <Highlighted code={chunk} language={language} />
                </span>
              )}
            />
          ))}
        </code>
      </pre>
      <div class="code-actions">
        <IconButton icon="insert" label="Insert" onClick={() => post({ type: 'insertCode', text: code })} />
        <CopyButton text={code} />
      </div>
    </div>
  );
}
