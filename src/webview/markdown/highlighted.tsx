import type { ComponentChild } from 'preact';
import { GrowingText } from '../controls/growing-text';
import { highlight } from './highlight';

export function Highlighted({ code, language }: { code: string; language: string }) {
  const html = highlight(code, language);
  return <>{html === undefined ? <GrowingText text={code} /> : fromHtml(html)}</>;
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
