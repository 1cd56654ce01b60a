import type { Token } from 'markdown-it';
import { h, type ComponentChild } from 'preact';
import type { Citation } from '../../protocol';
import { GrowingText } from '../controls/growing-text';
import { Link } from '../controls/link';
import type { Block } from './blocks';
import { CitationLink } from './citation-link';
import { CodeBlock } from './code-block';
import { parseMarked, splitMarked } from './markers';

type Cite = (index: number) => ComponentChild;

/** Builds elements straight from tokens, so that no text from the model is ever read as HTML. */
export function renderBlock(block: Block): ComponentChild[] {
  const groups = mergeRepeats(block.citations);
  const offsets = groups.map(({ offset }) => offset - block.start);
  const { tokens, unplaced } = parseMarked(block.source, offsets);
  const cite: Cite = (index) => groups[index] && <CitationLink citation={groups[index]} />;
  return [...renderTokens(tokens, cite), unplaced.length > 0 && <p class="citations">{unplaced.map(cite)}</p>];
}

/** Two passages of one source at one place get one marker that quotes both. */
function mergeRepeats(citations: readonly Citation[]): Citation[] {
  return [...Map.groupBy(citations, ({ offset, number }) => `${offset} ${number}`).values()].map((group) =>
    group.reduce((all, { quote }) => (all.quote.includes(quote) ? all : { ...all, quote: `${all.quote}\n\n${quote}` })),
  );
}

function renderTokens(tokens: Token[], cite: Cite): ComponentChild[] {
  const parents: { token: Token; siblings: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  // A link cannot hold another, so citations in a link's text come after it.
  let afterLink: ComponentChild[] | undefined;
  const citeOutsideLink: Cite = (index) => (afterLink ? void afterLink.push(cite(index)) : cite(index));

  for (const token of tokens) {
    if (token.nesting === 0) {
      nodes.push(...leaf(token, citeOutsideLink));
    } else if (token.nesting === 1) {
      parents.push({ token, siblings: nodes });
      nodes = [];
      if (token.tag === 'a') afterLink = [];
    } else {
      const parent = parents.pop();
      if (!parent) continue;
      parent.siblings.push(element(parent.token, nodes));
      nodes = parent.siblings;
      if (token.tag === 'a') {
        nodes.push(...(afterLink ?? []));
        afterLink = undefined;
      }
    }
  }
  return nodes;
}

function element(token: Token, children: ComponentChild[]): ComponentChild {
  const attribute = (name: string) => String(token.attrGet(name) ?? '');
  switch (token.type) {
    case 'link_open':
      return <Link url={attribute('href')}>{children}</Link>;
    // A tight list's paragraphs are drawn too: the list may yet turn loose, and that must not rebuild its items.
    case 'paragraph_open':
      return <p class={token.hidden ? 'tight' : undefined}>{children}</p>;
    case 'ordered_list_open':
      return <ol start={Number(attribute('start') || 1)}>{children}</ol>;
    // The model picks its levels freely. For a screen reader they all sit one below the panel's title.
    case 'heading_open':
      return <h2 class={token.tag}>{children}</h2>;
    case 'table_open':
      return (
        <div class="table" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case 'th_open':
    case 'td_open':
      return h(token.tag, { 'data-align': attribute('style').split(':')[1] }, children);
    default:
      return h(token.tag, null, children);
  }
}

function leaf(token: Token, cite: Cite): ComponentChild[] {
  if (token.children) return renderTokens(token.children, cite);
  const parts = splitMarked(token.content);
  const code = () => parts.filter((part) => typeof part === 'string').join('');
  const cited = () => parts.filter((part) => typeof part === 'number').map(cite);
  switch (token.type) {
    case 'softbreak':
    case 'hardbreak':
      return [<br />];
    case 'hr':
      return [<hr />];
    case 'code_inline':
      return [<code>{code()}</code>, ...cited()];
    case 'fence':
    case 'code_block': {
      const links = cited();
      return [
        <CodeBlock code={code().replace(/\n$/, '')} language={token.info.trim().split(/[\s:]/)[0] ?? ''} />,
        links.length > 0 && <p class="citations">{links}</p>,
      ];
    }
    default:
      return parts.map((part) => (typeof part === 'string' ? <GrowingText text={part} /> : cite(part)));
  }
}
