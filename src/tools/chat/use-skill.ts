import * as z from 'zod';
import { ToolError } from '../../base/errors';
import { count, oneLine } from '../../base/text';
import type { Catalog } from '../../workspace/instructions/catalog';
import { searchSkills } from '../../workspace/instructions/skill-list';
import { skillText } from '../../workspace/instructions/skill-text';
import type { Workspace } from '../../workspace/workspace';
import { defineTool, type Tool, type ToolOutput } from '../tool';

export function useSkill(workspace: Workspace): Tool {
  return defineTool({
    name: 'use_skill',
    description: "Loads one of the user's skills, for you to follow.",
    readOnly: true,
    input: z.object({ name: z.string().describe('Or keywords, to search') }),
    prepare: ({ name }, { instructions }) =>
      Promise.resolve({
        // The catalog holds only files that the policy lets the model have.
        effect: { kind: 'read', paths: [] },
        summary: `Use skill ${oneLine(name, 80)}`,
        run: () => load(workspace, instructions, name.trim().replace(/^\//, '')),
      }),
  });
}

async function load(workspace: Workspace, { named }: Catalog, name: string): Promise<ToolOutput> {
  const file = named.find(({ use }) => use.name.toLowerCase() === name.toLowerCase());
  if (file?.use.byModel) {
    return {
      content: `The user's ${file.kind} ${file.use.name}, from ${file.path.shown}:\n\n${await skillText(workspace, file)}`,
      title: `Used ${file.kind} ${file.use.name}`,
      meta: file.ignored.length > 0 ? 'part ignored' : undefined,
      files: [{ path: file.path.shown }],
    };
  }
  if (file) throw new ToolError(`Only the user can start /${file.use.name}.`, `Only you can start /${file.use.name}.`);
  const skills = named.filter(({ use }) => use.byModel);
  const { text, listed } = searchSkills(skills, name);
  if (listed.length === 0)
    throw new Error(`None of the ${count(skills.length, 'skill')} has that name or those words.`);
  return {
    content: `No skill has that name. These come closest:\n${text}`,
    files: listed.map(({ path }) => ({ path: path.shown })),
    title: `Searched skills for "${oneLine(name, 80)}"`,
    meta: count(listed.length, 'skill'),
  };
}
