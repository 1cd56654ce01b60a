import fs from 'node:fs';
import { describeInstructions } from '../../../src/chat/instructions-report';
import { builtInCommands } from '../../../src/chat/slash/built-in';
import { fileCommands } from '../../../src/chat/slash/file-commands';
import { SlashCommands } from '../../../src/chat/slash/slash-command';
import { givenInstructions } from '../../../src/log/history/given';
import { builtInTools } from '../../../src/tools';
import { readCatalog } from '../../../src/workspace/instructions/catalog';
import { survey } from '../../../src/workspace/instructions/survey';
import { text, thinking, toolUse } from '../../fake-api';
import { blocksOf, startChat } from '../chat/harness';
import { diskWorkspace } from '../workspace/disk-workspace';

export const read = (path: string) => toolUse('read_file', { path });
export const withFields = (fields: string, body: string) => `---\n${fields}\n---\n${body}`;

/** A chat with the real tools, in a workspace of these files, for a user whose temporary home folder holds those. */
export async function startWith(files: Record<string, string | Uint8Array>, homeFiles: Record<string, string> = {}) {
  const rig = await startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'edit' } });
  const { workspace } = rig;
  const home = diskWorkspace(homeFiles);
  Object.assign(workspace, { personal: { home: home.folder, prompts: home.at('profile/prompts') } });
  const active = { path: 'src/a.ts', selection: 'const $1 = 1' };
  const commands = new SlashCommands([() => builtInCommands(() => undefined), fileCommands(() => active)]);
  const done = () => ({ content: [thinking('Hm.'), text('Done.')] });
  return Object.assign(rig, {
    home,
    commands,
    link(name: string, target: string) {
      workspace.write(name, '');
      fs.rmSync(workspace.at(name));
      fs.symlinkSync(target, workspace.at(name));
    },
    /** A turn in which the model makes these calls. Returns their results as text. */
    async turn(...calls) {
      rig.api.play(...(calls.length > 0 ? [{ content: calls }] : []), done());
      await rig.say('Go.');
      const results = blocksOf(rig.last).filter(({ tool_use_id }) => calls.some(({ id }) => id === tool_use_id));
      return JSON.stringify(results.map(({ content }) => content));
    },
    /** Types a message as the panel does. Returns the text of what was sent for it. */
    async type(typed: string) {
      rig.api.play(done());
      await commands.submit(rig.chat, typed, (expansion) => rig.chat.send(typed, [], expansion));
      await rig.chat.idle;
      return rig.last.messages
        .at(-1)
        .content.map((block) => block.text)
        .join('\n');
    },
    system: () =>
      [rig.last.system]
        .flat()
        .map((part) => part.text ?? part)
        .join(''),
    messages: () => JSON.stringify(rig.last.messages),
    async report() {
      const files = await survey(
        workspace,
        await readCatalog(workspace, rig.chat.policy),
        new AbortController().signal,
      );
      const report = describeInstructions(files, { given: givenInstructions(rig.chat.log), builtIn: ['init'] });
      return report.replace(/ \([\d.]+ [KM]?B\)\n /g, ':');
    },
  });
}
