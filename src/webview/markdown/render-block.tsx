import type { Token } from 'markdown-it';
import { h, type ComponentChild } from 'preact';
import type { Citation } from '../../protocol';
import { GrowingText } from '../controls/growing-text';
import { HostLink } from '../controls/host-link';
import { Icon } from '../controls/icon';
import { Link } from '../controls/link';
import type { Block } from './blocks';
import { CitationLink } from './citation-link';
import { CodeBlock } from './code-block';
import { languageOf, openFence } from './fence';
import { placeInCode, placeInLink, splitAtPlaces, type FilePlace } from './file-places';
import { parseMarked, splitMarked } from './markers';
import { markTasks } from './task-list';

type Cite = (index: number) => ComponentChild;

/** No panel is wide enough for more levels, and the parser drops what lies far deeper. A list takes two levels. */
const DEEPEST = 40;
const isTooDeep = (token: Token): boolean => token.level > DEEPEST || (token.children?.some(isTooDeep) ?? false);

/** Builds elements straight from tokens, so that no text from the model is ever read as HTML. */
export function renderBlock(block: Block): ComponentChild[] {
  const fence = block.citations.length === 0 && openFence(block.source);
  if (fence) return [<CodeBlock {...fence} />];
  const groups = mergeRepeats(block.citations);
  const offsets = groups.map(({ citation }) => citation.offset - block.start + block.head.length);
  const { tokens, unplaced } = parseMarked(block.head + block.source, offsets);
  const cite: Cite = (index) => groups[index] && <CitationLink {...groups[index]} />;
  if (tokens.some(isTooDeep)) {
    return [
      <p class="quiet">This is nested too deeply to format, so it is shown as written.</p>,
      <CodeBlock code={block.source} language="" />,
      <p>{groups.map((_, index) => cite(index))}</p>,
    ];
  }
  markTasks(tokens);
  return [...renderTokens(tokens, cite), unplaced.length > 0 && <p class="citations">{unplaced.map(cite)}</p>];
}

/** Two passages of one source at one place get one marker that quotes both. */
function mergeRepeats(citations: readonly Citation[]) {
  const groups = Map.groupBy(citations, ({ offset, number }) => `${offset} ${number}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map((citation) => ({ citation, quotes: [...new Set(group.map(({ quote }) => quote))] })),
  );
}

function fileLink(place: FilePlace, children: ComponentChild): ComponentChild {
  return (
    <HostLink title={`Open ${place.path}`} message={{ type: 'openFile', ...place }}>
      {children}
    </HostLink>
  );
}

function prose(text: string): ComponentChild[] {
  return splitAtPlaces(text).map((part) =>
    typeof part === 'string' ? <GrowingText text={part} /> : fileLink(part.place, part.text),
  );
}

function renderTokens(tokens: Token[], cite: Cite, inLink = false): ComponentChild[] {
  const parents: { token: Token; siblings: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  // A link cannot hold another, so citations in a link's text come after it.
  let afterLink: ComponentChild[] | undefined;
  const citeOutsideLink: Cite = (index) => (afterLink ? void afterLink.push(cite(index)) : cite(index));

  for (const token of tokens) {
    if (token.nesting === 0) {
      nodes.push(...leaf(token, citeOutsideLink, inLink || afterLink !== undefined));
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
    case 'link_open': {
      const place = placeInLink(attribute('href'));
      return place ? fileLink(place, children) : <Link url={attribute('href')}>{children}</Link>;
    }
    // A tight list's paragraphs are drawn too: the list may yet turn loose, and that must not rebuild its items.
    case 'paragraph_open':
      return <p class={token.hidden ? 'tight' : undefined}>{children}</p>;
    case 'list_item_open': {
      const isDone = attribute('task') === 'done';
      return (
        <li class={attribute('task') ? 'task' : undefined}>
          {attribute('task') && (
            <span class="task-box" role="img" aria-label={isDone ? 'Done' : 'Not done'}>
              {isDone && <Icon name="check" />}
            </span>
          )}
          {children}
        </li>
      );
    }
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

function leaf(token: Token, cite: Cite, inLink: boolean): ComponentChild[] {
  if (token.children) return renderTokens(token.children, cite, inLink);
  const parts = splitMarked(token.content);
  const code = () => parts.filter((part) => typeof part === 'string').join('');
  const cited = () => parts.filter((part) => typeof part === 'number').map(cite);
  switch (token.type) {
    case 'softbreak':
    case 'hardbreak':
      return [<br />];
    case 'hr':
      return [<hr />];
    case 'code_inline': {
      const place = inLink ? undefined : placeInCode(code());
      const shown = <code>{code()}</code>;
      return [place ? fileLink(place, shown) : shown, ...cited()];
    }
    case 'fence':
    case 'code_block': {
      const links = cited();
      return [
        <CodeBlock code={code().replace(/\n$/, '')} language={languageOf(token.info)} />,
        links.length > 0 && <p class="citations">{links}</p>,
      ];
    }
    default:
      return parts.flatMap((part) => {
        if (typeof part === 'number') return [cite(part)];
        return inLink ? [<GrowingText text={part} />] : prose(part);
      });
  }
}
