const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

/** Column names are the same whatever their letter case, spaces or way of writing an accent. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/[\s_\p{Cf}]/gu, '')
    .toLowerCase();
}

export function placeholders(prompt: string): string[] {
  return [...new Set(Array.from(prompt.matchAll(PLACEHOLDER), ([, name = '']) => name.trim()))];
}

/** In one pass, so that a value which looks like a placeholder stays as it is. */
export function render(prompt: string, valueOf: (name: string) => string): string {
  return prompt.replace(PLACEHOLDER, (_, name: string) => valueOf(name.trim()));
}
