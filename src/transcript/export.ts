import MarkdownIt from 'markdown-it';
import { CODE_SPAN, withMarks } from './footnote-marks';
import type { Item, Source, TextItem } from './view-item';

const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|]/g, '\\$&');

const parser = new MarkdownIt({ html: false });
const preview = new MarkdownIt({ html: true });

const LIVE = /!\[|<(?=[a-z/!?])/gi;
const SPAN_OR_LIVE = new RegExp(`${CODE_SPAN.source}|${LIVE.source}`, 'gi');

const ESCAPES = new Map([
  ['![', '!&#91;'],
  ['<', '&lt;'],
]);
const escape = (found: string) => ESCAPES.get(found) ?? found;

/** The line after the text shows whether a code block was left open. */
const blocksOf = (markdown: string) => parser.parse(`${markdown}\n\nafter`, {});

/** An answer that was stopped inside a code block would swallow all that follows it. */
function closed(markdown: string): string {
  const last = blocksOf(markdown).at(-1);
  return last?.type === 'fence' ? `${markdown}\n${last.markup}` : markdown;
}

/** A preview would fetch a remote image, and with it whatever a model was tricked into putting in its URL. */
export function inert(markdown: string): string {
  const lines = markdown.split(/\r\n?|\n/);
  const code = new Set<number>();
  // The last block is the added line, or a fence that was left open.
  for (const { type, map, markup } of blocksOf(markdown).slice(0, -1)) {
    if (type !== 'fence' || !map) continue;
    const [start, end] = map;
    // Lines that are indented as far as their fence stay inside it, also when the text is quoted or follows a list.
    const indent = ' '.repeat(lines[start]?.indexOf(markup) ?? 0);
    const body = lines.slice(start + 1, end);
    if (body.every((line) => line.startsWith(indent) || !line.trim()))
      body.forEach((_, at) => code.add(start + 1 + at));
  }
  const spared = lines.map((line, at) => (code.has(at) ? line : line.replace(SPAN_OR_LIVE, escape))).join('\n');
  // What looks like a code span within its line need not be one, as across the cells of a table.
  return loads(spared) ? spared.replace(LIVE, escape) : spared;
}

function loads(markdown: string): boolean {
  const tokens = preview.parse(markdown, {}).flatMap((token) => token.children ?? token);
  return tokens.some(({ type }) => type === 'image' || type.startsWith('html_'));
}

/** The chat as Markdown, with its sources as footnotes that are numbered through the whole of it. */
export function exportMarkdown(title: string, items: readonly Item[]): string {
  const notes = new Map<string, { mark: string; source: Source }>();
  const markOf = (source: Source) => {
    const key = source.url ?? source.title;
    const note = notes.get(key) ?? { mark: `[^${notes.size + 1}]`, source };
    notes.set(key, note);
    return note.mark;
  };
  const cited = ({ text, citations }: TextItem) => {
    const marks = citations.map((citation) => ({ offset: citation.offset, mark: markOf(citation) }));
    // An indented first line would carry on a list that the item before ended with.
    return inert(closed(withMarks(closed(text), marks).trimStart()));
  };
  const blocks = items
    .filter((item) => !item.cut && (item.subagent === undefined || item.kind === 'call'))
    .flatMap((item) => {
      if (item.kind === 'user') return `## You\n\n${inert(closed(item.text))}\n\n## Outrider`;
      if (item.kind === 'text') return cited(item);
      if (item.kind === 'sources') return `Sources: ${item.sources.map(markOf).join(' ')}`;
      if (item.kind === 'file') return `> Made ${plain(item.name)} in the sandbox`;
      const shown = item.kind === 'call' && !(item.parent && item.where === 'local');
      return shown
        ? `${item.subagent ? '> >' : '>'} ${plain(item.title)}${item.state === 'done' ? '' : ` (${item.state})`}`
        : [];
    });
  const footnotes = [...notes.values()].map(({ mark, source: { title: name, url } }) => {
    const link = url && /^https?:\/\//.test(url) ? ` <${url.replace(/[<>\s]/g, encodeURIComponent)}>` : '';
    return `${mark}: ${plain(name)}${link}`;
  });
  return `${[`# ${plain(title)}`, ...blocks, footnotes.join('\n')].join('\n\n').trimEnd()}\n`;
}
