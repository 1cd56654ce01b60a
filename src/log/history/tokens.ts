const CHARS_PER_TOKEN = 3.5;
const IMAGE_TOKENS = 1600;
/** A PDF counts by its pages, and this is about what a page of one weighs in base64. */
const PDF_CHARS_PER_TOKEN = 40;

/** A rough count, for content that the API has not counted yet. */
export function estimateTokens(value: unknown): number {
  return Math.ceil(weigh(value));
}

function weigh(value: unknown): number {
  if (typeof value === 'string') return value.length / CHARS_PER_TOKEN;
  if (typeof value !== 'object' || value === null) return 0;
  if ('type' in value && value.type === 'image') return IMAGE_TOKENS;
  if ('type' in value && value.type === 'base64' && 'data' in value)
    return String(value.data).length / PDF_CHARS_PER_TOKEN;
  return Object.values(value).reduce((sum: number, field) => sum + weigh(field), 0);
}
