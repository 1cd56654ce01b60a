import { createHash, randomBytes } from 'node:crypto';
import { isObject } from './wire';

const sortKeys = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** A short hash of a JSON value that ignores key order. */
export const digest = (...values: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(values, sortKeys)).digest('hex').slice(0, 24);

/** Random, so that ids stay unique in a chat that outlives the process. */
export const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString('hex')}`;
