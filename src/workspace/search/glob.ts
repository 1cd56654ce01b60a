import picomatch from 'picomatch';
import { asTyped } from '../../base/look-alikes';

const escaped = (text: string) => text.replace(/(?<!\\)[[\]{}()!+@|]/g, '\\$&');

/**
 * Frameworks put glob syntax into names, as in `app/(shop)/[...slug]` or `{{project}}/src`. So a glob is read in
 * several ways, and a file that fits any of them matches.
 */
function readings(glob: string): string[] {
  // picomatch reads bare parentheses as a regex group.
  const usual = glob.replace(/(?<![@?!+*\\])\(([^()|]*)\)/g, '\\($1\\)');
  const plainBrackets = usual.replace(/(?<!\\)[[\]]|\{+[^{},]*\}+/g, escaped);
  const parts = glob.split('/');
  const plainNames = parts.map((part) => (/[*?]/.test(part) ? part : escaped(part))).join('/');
  return [...new Set([usual, plainBrackets, plainNames])];
}

/** ripgrep's own `--glob` would override `.gitignore`, so the glob is matched here and ripgrep only gets hints. */
export function globMatcher(given: string, anchored: boolean, mayExclude = true): (relative: string) => boolean {
  if (!given) return () => true;
  if (mayExclude && /^!(?!\()/.test(given)) {
    const excluded = globMatcher(given.slice(1), anchored);
    return (relative) => !excluded(relative);
  }
  const glob = asTyped(given);
  if (!glob) return () => false;
  const patterns = readings(glob);
  // A glob that ends in a name, as packages/*/src does, may mean folders.
  const folders = anchored && /\/[^*?/]+$/.test(glob) ? patterns.map((pattern) => `${pattern}/**`) : [];
  const matches = picomatch([...patterns, ...folders], { dot: true, basename: !anchored, nonegate: true });
  // A folder's name stands for its files.
  const names = (relative: string) =>
    anchored ? `${relative}/`.startsWith(`${glob}/`) : `/${relative}/`.includes(`/${glob}/`);
  return (stored) => {
    const relative = asTyped(stored);
    return names(relative) || matches(relative);
  };
}
