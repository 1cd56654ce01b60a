// A scripted parent and scripted subagents, which share one fake API.
import { builtInTools } from '../../../src/tools';
import * as fake from '../../fake-api';
import { blocksOf, startChat } from './harness';

export const isSubagent = (body) => JSON.stringify(body.system).includes('research subagent');
export const taskIn = (body): string => body.messages[0].content.at(-1).text;
export const delegate = (task: string) => fake.toolUse('delegate', { task });
export const resultOf = (body, call) => blocksOf(body).find((block) => block.tool_use_id === call.id);

export const pageOf = (name: string) => ({
  url: `https://${name}.example.com/docs`,
  title: `About ${name}`,
  text: `Intro. ${name} has partial indexes. Filler. ${name} has migrations.`,
});

/** Fetches a page and cites two passages of it. */
export function report(name: string) {
  const page = pageOf(name);
  const fetch = fake.serverCall('web_fetch', { url: page.url });
  const cite = (cited_text) => [fake.documentCitation({ document_index: 0, cited_text })];
  return {
    content: [
      fake.text('Let me look.'),
      fetch,
      fake.fetchResult(fetch, page),
      fake.text('Indexes work.', cite(`${name} has partial indexes.`)),
      fake.text(' So do migrations.', cite(`${name} has migrations.`)),
    ],
  };
}

/** `parent` is played in order, and then "Done.". `child` answers every request of a subagent. */
export async function research(parent, child = (body) => report(taskIn(body)), options = {}) {
  const rig = await startChat({ tools: builtInTools, ...options });
  rig.api.respondWith((body) => {
    if (isSubagent(body)) return child(body);
    const next = parent.shift() ?? { content: [fake.text('Done.')] };
    return typeof next === 'function' ? next(body) : next;
  });
  return Object.assign(rig, {
    ofChildren: () => rig.api.messages.filter(isSubagent),
    ofParent: () => rig.api.messages.filter((body) => !isSubagent(body)),
  });
}
