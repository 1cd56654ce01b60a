import * as z from 'zod';

/** What a setting's value can be. */
export interface Kind<T> {
  schema: z.ZodType<T>;
  /** Finishes the sentence "It must be …". */
  expects: string;
}

export const kind = <T>(schema: z.ZodType<T>, expects: string): Kind<T> => ({ schema, expects });

export const flag = kind(z.boolean(), 'true or false');

export const oneOf = <const T extends string>(options: readonly T[]) =>
  kind<T>(z.enum(options), `one of ${options.join(', ')}`);

export const wholeNumber = (least: number) => kind(z.int().min(least), `a whole number, ${least} or more`);

export const list = () =>
  kind(z.array(z.string().max(4000)).max(1000), 'a list of at most 1,000 strings of up to 4,000 characters');

export const dollars = kind(z.number().min(0), 'a number, 0 or more');

export const modelId = kind(z.string().regex(/^\S+$/), 'a model id such as claude-opus-5-5');

export const modelIds = kind(
  z
    .array(
      z
        .string()
        .trim()
        .max(4000)
        .regex(/^[^\s*]*$/),
    )
    .max(1000),
  'a list of whole model ids such as claude-opus-5-5',
);

export const workspaceId = kind(z.string().regex(/^wrkspc_\w+$/), 'a workspace ID that starts with wrkspc_');

// These become part of a host name or a path, so nothing else may pass.
const name = z.string().toLowerCase();
export const region = kind(name.regex(/^[a-z][a-z0-9-]*$/), 'a region such as us-east-1 or europe-west4');

export const project = kind(name.regex(/^[a-z0-9][a-z0-9.:-]*$/), "a project's ID such as my-project-123");

/** The portal shows a resource as its endpoint, so that is what gets pasted. */
export const resource = kind(
  name
    .overwrite((text) => text.replace(/^(?:https:\/\/)?([^./]+)\.[a-z.]+\.azure\.com(\/.*)?$/, '$1'))
    .regex(/^[a-z0-9][a-z0-9-]*$/),
  'the name of a Foundry resource, or its endpoint',
);

export const profile = kind(z.string().regex(/^[^\n[\]]+$/), 'the name of an AWS profile');

export const address = kind(z.string(), 'an address that starts with https://');

export const headers = kind(
  z.record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[\x20-\x7e]*$/)),
  'an object of header names and one-line ASCII values',
);

export const aliases = kind(z.record(z.string(), z.string()), 'an object such as {"large": "claude-opus-5-5"}');

const price = z.strictObject({
  input: dollars.schema,
  output: dollars.schema,
  cacheRead: dollars.schema.optional(),
  cacheWrite: dollars.schema.optional(),
});
export const prices = kind(
  z.record(z.string(), price),
  'an object such as {"model-id": {"input": 4, "output": 20}}, with optional cacheRead and cacheWrite',
);

const place = z.string().min(1).max(255).optional();
const country = z
  .string()
  .regex(/^[A-Za-z]{2}$/)
  .optional();
export const location = kind(
  z.strictObject({ city: place, region: place, country, timezone: place }),
  'an object with city, region, timezone or a two-letter country',
);

export const servers = kind(
  z.record(z.string(), z.record(z.string(), z.unknown())),
  'an object shaped like "servers" in mcp.json',
);
