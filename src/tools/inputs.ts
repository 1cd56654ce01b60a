import * as z from 'zod';

export const pathInput = z.string().min(1).max(4096);

export const newPathInput = pathInput.refine((path) => !/[\\/]$/.test(path), "End the path with the file's name");

/** The fields that choose files for listing and for search. */
export const scopeInputs = {
  glob: z.string().max(4096).optional().describe('Such as src/**/*.ts, or a folder. Without a slash: any depth'),
  include_ignored: z.boolean().optional().describe('Also gitignored and excluded files, such as installed packages'),
};

export const offsetInput = z.int32().min(0).optional().describe('To continue a cut answer');

export function nothingFound(what: string, includeIgnored: boolean | undefined): string {
  return `No ${what}.${includeIgnored ? '' : ' Ignored files were left out; include_ignored adds them.'}`;
}
