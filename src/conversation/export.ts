import type { Item, Source, TextItem } from './view-item';

const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|]/g, '\\$&');

/** A preview would fetch a remote image, and with it whatever a model was tricked into putting in its URL. */
export function inert(markdown: string): string {
  const parts = markdown.split(/(^ {0,3}```[^`\n]*\n[^]*?^ {0,3}```$|(?<![`\\])`[^`\n]+`(?!`))/m);
  return parts
    .map((part, index) => (index % 2 ? part : part.replaceAll('![', '!&#91;').replace(/<(?=[a-z/!])/gi, '&lt;')))
    .join('');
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
    let from = 0;
    const pieces = [...new Set(citations.map(({ offset }) => offset))].map((at) => {
      const piece = text.slice(from, (from = at));
      const marks = new Set(citations.filter(({ offset }) => offset === at).map(markOf));
      return piece + (piece.endsWith('```') ? '\n' : '') + [...marks].join('');
    });
    return inert(pieces.join('') + text.slice(from));
  };
  const blocks = items
    .filter((item) => !item.cut)
    .flatMap((item) => {
      if (item.kind === 'user') return `## You\n\n${inert(item.text)}\n\n## Outrider`;
      if (item.kind === 'text') return cited(item);
      if (item.kind === 'sources') return `Sources: ${item.sources.map(markOf).join(' ')}`;
      if (item.kind === 'file') return `> Made ${plain(item.name)} in the sandbox`;
      const shown = item.kind === 'call' && !(item.parent && item.where === 'local');
      return shown ? `> ${plain(item.title)}${item.state === 'done' ? '' : ` (${item.state})`}` : [];
    });
  const footnotes = [...notes.values()].map(({ mark, source: { title: name, url } }) => {
    const link = url && /^https?:\/\//.test(url) ? ` <${url.replace(/[<>\s]/g, encodeURIComponent)}>` : '';
    return `${mark}: ${plain(name)}${link}`;
  });
  return `${[`# ${plain(title)}`, ...blocks, footnotes.join('\n')].join('\n\n').trimEnd()}\n`;
}
