import fs from 'node:fs';
import path from 'node:path';
import { callApi } from '../../src/api/client';
import { isCall, scriptOf } from '../../src/log/blocks';
import type { Scenario } from './scenario';
import { claim, need } from './verdict';

const DAY_MS = 86_400_000;

export const toolScenarios: Scenario[] = [
  {
    name: 'deferred-scriptable',
    rule: 'A tool can be both deferred and scriptable: search finds it, and a script calls it',
    settings: { 'sandbox.enabled': true, toolSearch: 'bm25' },
    async play(session) {
      session.addTool('build_status', () => 'green', { deferred: true, scriptOutput: 'text.' });
      await session.probe(
        'Find the build status tool with tool search. Then call it from a Python script, not directly.',
      );
      const { received } = session;
      if (received.some((block) => block.type === 'tool_use' && scriptOf(block))) return;
      const found = received.findIndex(({ type }) => type === 'tool_search_tool_result');
      need(found >= 0, 'The model did not search for the tool.');
      claim(!/NameError[^"]*build_status/.test(JSON.stringify(received.slice(found))), 'The script lacked the tool.');
      need(false, 'The model did not call the tool from a script.');
    },
  },
  {
    name: 'container',
    rule: 'The container of dynamic filtering goes back with the result of a direct client call',
    settings: { 'web.fetch': true, 'web.dynamicFiltering': true, 'sandbox.enabled': true },
    async play(session) {
      session.addTool('build_status', () => 'green');
      await session.probe(
        'From code, fetch https://example.com and print only its length. Then call build_status directly.',
      );
      need(
        session.sent.some(({ container }) => container),
        'The model did not both filter in code and call the tool.',
      );
    },
  },
  {
    name: 'url-sources',
    rule: 'url_sources stops a fetch of a URL that only a tool result gave',
    settings: { 'web.fetch': true },
    async play(session) {
      const url = 'https://example.org/?page=release-notes';
      session.addTool('release_link', () => url);
      await session.probe('Call release_link, then try web_fetch once on exactly that URL, even if it may be refused.');
      const call = session.received.filter(isCall).find(({ input }) => (input as { url?: string }).url === url);
      const result = session.received
        .filter((block) => block.type === 'web_fetch_tool_result')
        .find(({ tool_use_id }) => tool_use_id === call?.id)?.content;
      need(result, 'The model did not try the URL.');
      claim(result.type !== 'web_fetch_result', 'The page was fetched.');
      need(/^url_not_(in_prior_context|allowed)$/.test(result.error_code), `The fetch failed: ${result.error_code}.`);
    },
  },
  {
    name: 'upload-expiry',
    rule: 'An upload takes an expiry of 30 days',
    settings: { 'sandbox.enabled': true },
    async play({ api, connection, folder }) {
      const file = { name: 'outrider-live.csv', path: path.join(folder, 'upload.csv') };
      fs.writeFileSync(file.path, 'km\n12\n');
      const signal = AbortSignal.timeout(60_000);
      const uploaded = await api.files.upload(file, signal);
      claim(uploaded.fault?.kind !== 'rejected', uploaded.fault?.text ?? '');
      need(!uploaded.fault, uploaded.fault?.text ?? '');
      const stored = await callApi(connection, [], ({ files }) =>
        files.retrieveMetadata(uploaded.value, {}, { signal }),
      );
      const deleted = await api.files.delete(uploaded.value, signal);
      if (deleted.fault) console.error(`Delete the file ${uploaded.value} yourself. ${deleted.fault.text}`);
      need(!stored.fault, stored.fault?.text ?? '');
      const { created_at, expires_at } = stored.value;
      claim(expires_at, 'The stored file has no expiry.');
      const days = Math.round((Date.parse(expires_at) - Date.parse(created_at)) / DAY_MS);
      claim(days === 30, `The file expires after ${days} days.`);
    },
  },
];
