import type { ComponentChild } from 'preact';
import { CopyButton } from '../controls/copy-button';
import { GrowingText } from '../controls/growing-text';
import { IconButton } from '../controls/icon-button';
import { Memo } from '../controls/memo';
import { post } from '../host';
import { codeChunks } from './code-chunks';
import { highlight } from './highlight';

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div class="code-block">
      <pre tabIndex={0}>
        <code>
          {codeChunks(code).map((chunk) => (
            <Memo inputs={[chunk, language]} draw={() => drawChunk(chunk, language)} />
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

function drawChunk(code: string, language: string) {
  const html = highlight(code, language);
  return <span class="chunk">{html === undefined ? <GrowingText text={code} /> : fromHtml(html)}</span>;
}

/** Elements rather than `innerHTML`, so that the lines above a growing one keep their nodes. */
function fromHtml(html: string): ComponentChild[] {
  const template = document.createElement('template');
  template.innerHTML = html;
  const convert = (node: Node): ComponentChild =>
    node instanceof Element ? (
      <span class={node.className}>{Array.from(node.childNodes, convert)}</span>
    ) : (
      <GrowingText text={node.textContent ?? ''} />
    );
  return Array.from(template.content.childNodes, convert);
}
