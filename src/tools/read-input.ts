import { ToolError } from '../base/errors';
import { parseJson } from '../base/json-file';
import { oneLine } from '../base/text';

type Schema = Record<string, unknown>;

const NAMED_ARGUMENTS = 40;

export const invalidInput = (message: string): Error =>
  new ToolError(message, 'The model gave the tool an input that it does not accept.');

const isRecord = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Fits a call's input to the tool's JSON Schema where the meaning is beyond doubt, such as a list sent as a JSON
 * string. Throws at an argument that the schema does not have: without it, the call would do something else than meant.
 */
export function readInput(tool: string, schema: Schema, input: unknown): unknown {
  const unknown = new Set<string>();

  function fit(form: unknown, given: unknown, where: string): unknown {
    if (!isRecord(form)) return given;
    const value = converted(given, typesOf(form), form.items);
    if (Array.isArray(value))
      return form.prefixItems ? value : value.map((item) => fit(form.items, item, `each of ${where}`));
    if (!isRecord(value) || !isRecord(form.properties)) return value;
    const { properties, required } = form;
    const strangers = Object.keys(value).filter((name) => !Object.hasOwn(properties, name));
    if (strangers.length > 0 && isClosed(form, properties))
      unknown.add(
        `Unknown argument: ${list(strangers)}. The arguments of ${where} are: ${list(Object.keys(properties))}.`,
      );
    const isLeftOut = (name: string) => {
      const types = typesOf(properties[name]);
      const optional = !(Array.isArray(required) && required.includes(name));
      return value[name] === null && optional && types.length > 0 && !types.includes('null');
    };
    const names = Object.keys(value).filter((name) => !isLeftOut(name));
    return Object.fromEntries(names.map((name) => [name, fit(properties[name], value[name], name)]));
  }

  const fitted = fit(schema, input, tool);
  if (unknown.size > 0) throw invalidInput(['Nothing was done.', ...unknown].join(' '));
  return fitted;
}

function list(names: string[]): string {
  const shown = names.slice(0, NAMED_ARGUMENTS).map((name) => oneLine(name, 64));
  return shown.join(', ') + (names.length > shown.length ? ' and more' : '') || 'none';
}

/** A schema that lists its fields and says nothing of others is taken at its word, since most servers drop the others. */
function isClosed(form: Schema, properties: Schema): boolean {
  if (['patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'].some((keyword) => keyword in form)) return false;
  const others = form.additionalProperties;
  return others === false || (others === undefined && Object.keys(properties).length > 0);
}

/** Empty if the schema does not say. */
function typesOf(form: unknown): unknown[] {
  if (!isRecord(form)) return [];
  if (form.type !== undefined) return [form.type].flat();
  const branches = Array.isArray(form.anyOf) ? form.anyOf.map(typesOf) : [];
  return branches.every((types) => types.length > 0) ? branches.flat() : [];
}

function isOfType(value: unknown, types: unknown[]): boolean {
  if (value === null) return types.includes('null');
  if (Array.isArray(value)) return types.includes('array');
  return types.includes(typeof value) || (Number.isSafeInteger(value) && types.includes('integer'));
}

function converted(value: unknown, types: unknown[], items: unknown): unknown {
  if (isOfType(value, types)) return value;
  if (Number.isSafeInteger(value) && types.includes('string')) return String(value);
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  // A long id would lose digits as a number.
  const isExact = typeof parsed !== 'number' || Math.abs(parsed) <= Number.MAX_SAFE_INTEGER;
  if (isOfType(parsed, types) && isExact) return parsed;
  return isRecord(parsed) && types.includes('array') && typesOf(items).includes('object') ? [parsed] : value;
}
