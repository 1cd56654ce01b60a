import querystring from 'node:querystring';
import * as z from 'zod';
import type { Tool } from '../tools/tool';
import { acceptedNames } from './names';

type Schema = Record<string, unknown>;

export interface FittedSchema {
  schema: Tool['inputSchema'];
  recursive: boolean;
  /** The server's own name for each parameter. */
  parameters: Map<string, string>;
}

const MAX_DEPTH = 40;
const COMBINERS = ['allOf', 'anyOf', 'oneOf'];
const LISTS = [...COMBINERS, 'prefixItems'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const SINGLES = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'];

const distinct = <Item extends z.ZodType>(item: Item) => z.array(item).transform((items) => [...new Set(items)]);
const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const each = (keywords: string, rule: z.ZodType) => keywords.split(' ').map((keyword) => [keyword, rule] as const);
/** The API checks schemas against draft 2020-12. Older drafts and typing slips fail that, and with it every request. */
const VALUES = new Map<string, z.ZodType>([
  ['type', z.union([typeName, distinct(typeName).refine((types) => types.length > 0)])],
  ['required', distinct(z.string())],
  ['multipleOf', z.number().positive()],
  ...each('$ref title description format pattern contentEncoding contentMediaType', z.string()),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', z.number()),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', z.int().nonnegative()),
  ...each('uniqueItems deprecated readOnly', z.boolean()),
  ...each('enum examples', z.array(z.unknown()).min(1)),
  ...each('const default', z.unknown()),
]);

export const isObject = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const objectOf = (value: unknown): Schema => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A copy with only the keywords that are known and valid. The server still checks its input in full. */
function cleaned(schema: unknown, depth = 0): Schema {
  if (depth > MAX_DEPTH) return {};
  const inner = (value: unknown) => (typeof value === 'boolean' ? value : cleaned(value, depth + 1));
  const result: Schema = {};
  for (const [written, value] of Object.entries(objectOf(schema))) {
    const keyword = written === 'items' && Array.isArray(value) ? 'prefixItems' : written;
    const parsed = VALUES.get(keyword)?.safeParse(value);
    if (parsed?.success) result[keyword] = parsed.data;
    else if (SINGLES.includes(keyword)) result[keyword] = inner(value);
    else if (LISTS.includes(keyword) && listOf(value).length > 0) result[keyword] = listOf(value).map(inner);
    else if (MAPS.includes(keyword) && isObject(value))
      result[keyword] = Object.fromEntries(Object.entries(value).map(([name, one]) => [name, inner(one)]));
  }
  return result;
}

const children = (schema: Schema): Schema[] =>
  [
    ...SINGLES.map((keyword) => schema[keyword]),
    ...LISTS.flatMap((keyword) => listOf(schema[keyword])),
    ...MAPS.flatMap((keyword) => Object.values(objectOf(schema[keyword]))),
  ].filter(isObject);

function referenced({ $ref }: Schema, root: Schema): Schema | undefined {
  if (typeof $ref !== 'string' || !/^#(\/|$)/.test($ref)) return undefined;
  const steps = $ref.split('/').slice(1);
  const target = steps.reduce<unknown>((node, step) => {
    const name = querystring.unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
    return typeof node === 'object' && node && Object.hasOwn(node, name) ? (node as Schema)[name] : undefined;
  }, root);
  return isObject(target) ? target : undefined;
}

/** Removes references that lead nowhere, and tells whether any leads in a circle. */
function checkReferences(root: Schema): boolean {
  const open = new Map<Schema, boolean>();
  const visit = (schema: Schema): boolean => {
    const known = open.get(schema);
    if (known !== undefined) return known;
    open.set(schema, true);
    const target = referenced(schema, root);
    if (!target) delete schema.$ref;
    const circles = [...children(schema), ...(target ? [target] : [])].map(visit);
    open.set(schema, false);
    return circles.includes(true);
  };
  return visit(root);
}

interface Parameters {
  properties: Map<string, unknown>;
  required: unknown[];
}

/** The API takes no combiner at the top, so the parameters of all branches are offered side by side. */
function flattened(schema: Schema, root: Schema, known = new Map<Schema, Parameters>()): Parameters {
  const done = known.get(schema);
  if (done) return done;
  const own = { properties: new Map(Object.entries(objectOf(schema.properties))), required: listOf(schema.required) };
  known.set(schema, own);
  const branches = (list: unknown[]) => list.filter(isObject).map((branch) => flattened(branch, root, known));
  const all = branches([referenced(schema, root), ...listOf(schema.allOf)]);
  const some = branches([...listOf(schema.anyOf), ...listOf(schema.oneOf)]);

  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, form] of [own, ...all, ...some].flatMap(({ properties }) => [...properties]))
    forms.set(name, (forms.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(form), form));
  for (const [name, byText] of forms) {
    const anyOf = [...byText.values()];
    own.properties.set(name, anyOf.length === 1 ? anyOf[0] : { anyOf });
  }
  const shared = some[0]?.required.filter((name) => some.every(({ required }) => required.includes(name))) ?? [];
  own.required = [...new Set([...own.required, ...all.flatMap(({ required }) => required), ...shared])];
  return own;
}

/** Turns whatever a server gave as a tool's input schema into one that the API takes. */
export function fitSchema(given: unknown): FittedSchema {
  const root = cleaned(given);
  const { properties, required } = flattened(root, root);
  const names = acceptedNames([...properties.keys()], /[^\w.-]/g, 64);
  const renamed = (name: unknown) => names.get(String(name)) ?? String(name);
  const combined = [...COMBINERS, '$ref'].some((keyword) => keyword in root);
  const kept = [
    'description',
    '$defs',
    'definitions',
    ...(combined ? [] : ['additionalProperties', 'patternProperties']),
  ];
  const schema = {
    type: 'object' as const,
    properties: Object.fromEntries([...properties].map(([name, form]) => [renamed(name), form])),
    ...(required.length > 0 && { required: required.map(renamed) }),
    ...Object.fromEntries(Object.entries(root).filter(([keyword]) => kept.includes(keyword))),
  };
  const parameters = new Map([...names].map(([own, accepted]) => [accepted, own]));
  return { schema, recursive: checkReferences(schema), parameters };
}
