/** Stretches of prose, and between them the fenced code blocks. Joined, they are the text. */
function splitAtFences(text: string): { code: boolean; text: string }[] {
  let current = { code: false, text: '' };
  const parts = [current];
  let opening = '';
  for (const line of text.split(/(?<=\n)/)) {
    const [, fence = '', rest = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!current.code && fence && !rest.includes('`')) {
      opening = fence;
      current = { code: true, text: line };
      parts.push(current);
      continue;
    }
    current.text += line;
    if (current.code && fence.startsWith(opening) && !rest.trim()) {
      current = { code: false, text: '' };
      parts.push(current);
    }
  }
  return parts;
}

/** A comment on lines of its own is a note for the file's maintainers. */
export function withoutComments(text: string): string {
  const strip = (prose: string) =>
    prose.replace(/^[ \t]*<!--[^]*?(-->[ \t]*\n?|(?![^]))/gm, (comment, closing: string) => (closing ? '' : comment));
  return splitAtFences(text)
    .map((part) => (part.code ? part.text : strip(part.text)))
    .join('');
}

export function withoutCode(text: string): string {
  return splitAtFences(text)
    .flatMap((part) => (part.code ? [] : part.text.replace(/(`{1,3})[^\n]*?\1/g, '``')))
    .join('\n');
}

/** What follows each `@` outside code. Many are no paths, but people, packages or annotations. */
export function mentionedPaths(text: string): string[] {
  const mentions = withoutCode(text).matchAll(/(?<=^|[\s(*])@((?:\\ |[^\s`]){1,500})/g);
  const paths = [...mentions].map(([, path = '']) => path.replace(/#.*|[.,;:!?)*'"]+$/, '').replaceAll('\\ ', ' '));
  return [...new Set(paths)].filter(Boolean);
}

/** Whether the text asks for a command's output to be put in its place. */
export const embedsCommands = (text: string): boolean => /(^|\s)!`[^`\n]+`|^[ \t]*```!/m.test(text);

export function firstParagraph(text: string): string {
  const paragraphs = text.trim().split(/\n\s*\n/, 5);
  return (paragraphs.find((paragraph) => !paragraph.startsWith('#')) ?? paragraphs[0] ?? '').replace(/^#+ */, '');
}
