/** A copy of JSON data with every string passed through `change`, which is also told the name of its field. */
export function mapStrings<T>(value: T, change: (text: string, field: string) => string, field = ''): T {
  if (typeof value === 'string') return change(value, field) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, field)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, mapStrings<unknown>(inner, change, name)]),
  ) as T;
}
