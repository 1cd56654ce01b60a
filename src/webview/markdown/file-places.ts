export interface FilePlace {
  path: string;
  line?: number;
}

const EXTENSIONS = new Set(
  `astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts dart ex exs go gradle graphql h hpp hs htm html
  ini ipynb java jpeg jpg js json jsonc jsonl jsx kt kts less lock lua md mdx mjs mts pdf php pl png proto ps1 py pyi rb
  rs rst sass scala scss sh sql svelte svg swift tex tf toml ts tsv tsx txt vue xml yaml yml zig zsh`.split(/\s+/),
);
const WELL_KNOWN =
  /^(?:Dockerfile|Makefile|Gemfile|go\.(?:mod|sum)|\.env(?:\.\w+)?|\.[a-z]+(?:ignore|rc)|\.editorconfig)$/;
/** Products and member accesses that end like a file's name. */
const LOOKALIKE =
  /^(?:(?:Node|Next|Nuxt|Nest|Vue|React|Express|Three|D3|Chart)\.js|(?:this|self|req|res|resp|request|response)\.\w+)$/;
const SUFFIX = /^\.(?:d|test|spec|min|module)\.\w+$/;
const HOST = /^[\w.-]+\.(?:com|org|net|io|dev|ai|app|co|edu|gov)$/i;

/** `a.ts`, `a.ts:3`, `a.ts:3:7`, `a.ts:3-9` or `a.ts#L3`. Two leading slashes would name another machine. */
const PLACE = /^(?![\\/]{2})((?:[A-Za-z]:(?=[\\/]))?[^:#?*"<>|\p{C}]+)(?:(?::|#L)(\d{1,7})(?:[:\-–C]L?\d+){0,3})?$/u;
const SEGMENT = /^(?:[\p{L}\p{M}\p{N}_.@+$~-]|\[[\w.]+\]|^\(\w+\)$)+$/u;
const LONGEST = 500;

function split(text: string): FilePlace | undefined {
  const [, path, line] = (text.length <= LONGEST && PLACE.exec(text)) || [];
  if (!path) return undefined;
  return Number(line) > 0 ? { path, line: Number(line) } : { path };
}

function hasKnownExtension(name: string): boolean {
  const dot = name.lastIndexOf('.');
  return dot > 0 && EXTENSIONS.has(name.slice(dot + 1));
}

/** The file that a piece of inline code names, if that is all it holds. */
export function placeInCode(code: string): FilePlace | undefined {
  const place = split(code);
  if (!place) return undefined;
  const folders = place.path.replace(/^(?:[A-Za-z]:)?[\\/]/, '').split(/[\\/]/);
  if (!folders.every((segment) => SEGMENT.test(segment))) return undefined;
  const name = folders.pop() ?? '';
  if (HOST.test(folders[0] ?? '') || folders.some(hasKnownExtension)) return undefined;
  if (folders.length === 0 && (LOOKALIKE.test(name) || SUFFIX.test(name))) return undefined;
  const pinned = folders.length > 0 && place.line !== undefined && /\.[a-z]\w*$/.test(name);
  return pinned || hasKnownExtension(name) || WELL_KNOWN.test(name) ? place : undefined;
}

/** The file that a Markdown link leads to. Its author meant a link, so any name will do. */
export function placeInLink(href: string): FilePlace | undefined {
  try {
    const place = split(decodeURIComponent(href.replace(/#(?!L\d).*/, '')));
    if (!place || place.path.startsWith('www.') || HOST.test(place.path.split('/')[0] ?? '')) return undefined;
    return /[./]/.test(place.path) || WELL_KNOWN.test(place.path) ? place : undefined;
  } catch {
    return undefined;
  }
}

/** Splits prose at the files that it names. A bare name is not enough here: it takes a folder or a line. */
export function splitAtPlaces(text: string): (string | { text: string; place: FilePlace })[] {
  const parts: ReturnType<typeof splitAtPlaces> = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(/[^\s"'“”‘’,;]+/g)) {
    if (word.length > LONGEST || !/[/:]/.test(word)) continue;
    const [, opening = '', inner = ''] = /^(\(*)(.*?)[.:!?)]*$/.exec(word) ?? [];
    const place = placeInCode(inner);
    if (!place || (place.line === undefined && !place.path.includes('/'))) continue;
    const start = index + opening.length;
    parts.push(text.slice(end, start), { text: inner, place });
    end = start + inner.length;
  }
  return [...parts, text.slice(end)].filter((part) => part !== '');
}
