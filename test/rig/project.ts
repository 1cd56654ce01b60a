import path from 'node:path';

export const PROJECT = path.resolve(import.meta.dirname, '../..');
export const SAMPLE = path.join(PROJECT, 'sample');
export const EXTENSION_ID = 'outrider.outrider';
