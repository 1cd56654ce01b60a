import { expect, test } from 'vitest';
import { checkConnection, createApi } from '../../../src/api';
import { awsCredentials } from '../../../src/api/hosts/aws';
import { bearer } from '../../../src/api/hosts/sign-in';
import * as fake from '../../fake-api';
import { ACCOUNT, HOSTS, type HostName } from '../../fake-api/clouds';
import { blocksOf } from '../chat/harness';
import { AWS_KEYS, startMovableChat, type Access } from './rig';

const { serverCall, text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const signed: Access = (cloud) => awsCredentials(cloud, AWS_KEYS);
const token: Access = async () => bearer('dummy-token');
const page = { url: 'https://vite.dev/guide', title: 'Migration guide' };
const ALL = 'web_search web_fetch code_execution tool_search_tool_bm25';

test.each<[HostName, string, Access, string]>([
  ['aws', 'a key', ACCOUNT.key, ALL],
  ['aws', 'a signature', signed, ALL],
  ['bedrock', 'a key', ACCOUNT.key, ''],
  ['bedrock', 'a signature', signed, ''],
  ['google-cloud', 'a token', token, ALL],
  ['vertex', 'a token', token, 'web_search tool_search_tool_bm25'],
  ['foundry', 'a key', ACCOUNT.key, ALL],
  ['foundry-on-azure', 'a token', token, 'web_search web_fetch tool_search_tool_bm25'],
])('the main job and Check Connection pass on %s with %s', async (host, _, access, offered) => {
  // A workspace that is left over from Anthropic's own API must not reach a host that has none.
  const rig = await startMovableChat({ settings: { workspaceId: 'wrkspc_earlier' } });
  const cloud = await rig.moveTo(host, access);
  cloud.tokens.add('dummy-token');
  const [search, fetch, act] = [
    serverCall('web_search', { query: 'vite 8' }),
    serverCall('web_fetch', { url: page.url }),
    toolUse('act', { name: 'vite.config.ts' }),
  ];
  const research = [
    ...(offered.includes('web_search') ? [search, fake.searchResult(search, [page])] : []),
    ...(offered.includes('web_fetch') ? [fetch, fake.fetchResult(fetch, { ...page, text: 'Renamed.' })] : []),
  ];
  rig.api.play({ content: [thinking('Look it up.'), ...research, act] }, done);
  const turn = rig.say('The build broke. Check the changelog and fix it.');
  await rig.allow(act);
  await turn;

  expect(rig.ran).toEqual(['vite.config.ts']);
  expect(rig.api.messages).toHaveLength(2);
  const serverTools = rig.last.tools.filter(({ type }) => type && type !== 'custom');
  expect(serverTools.map(({ name }) => name).join(' ')).toBe(offered);
  expect(rig.notices().includes('does not offer')).toBe(!['aws', 'google-cloud'].includes(host));

  rig.api.respondWith(() => done);
  const findings = await checkConnection(cloud.connection, new AbortController().signal);
  expect(findings.filter(({ state }) => state === 'fails')).toEqual([]);
  expect(findings[0].state).toBe('works');
  const working = findings.flatMap(({ name, state }) => (state === 'works' ? name : [])).join();
  expect(working.includes('fetch')).toBe(offered.includes('web_fetch'));
  expect(rig.reports.map(({ host, endpoint }) => `http://${host}${endpoint}`)).toEqual(
    cloud.requests.map(({ url }) => cloud.url + url.replace(/\?.*/, '')),
  );
});

test.each<[HostName, Access]>([
  ['bedrock', ACCOUNT.key],
  ['vertex', token],
])('%s gets a model from before 4.6 in its own way', async (host, access) => {
  const rig = await startMovableChat({ settings: { model: 'claude-haiku-4-5' } });
  (await rig.moveTo(host, access)).tokens.add('dummy-token');
  rig.api.play(done);
  await rig.say('Hello');
  expect(rig.last.model).toMatch(/^claude-haiku-4-5/);
});

test('a signature covers an upload', async () => {
  const rig = await startMovableChat({ files: { 'data.csv': 'a,b\n' } });
  const { connection } = await rig.moveTo('aws', signed);
  const file = { name: 'data.csv', path: rig.workspace.at('data.csv') };
  const uploaded = await createApi(connection).files.upload(file, new AbortController().signal);
  expect(uploaded).toEqual({ value: [...rig.api.files.keys()][0] });
});

test.each<HostName>(['bedrock', 'aws'])('a chat with server work of every kind goes on at %s', async (host) => {
  const rig = await startMovableChat();
  const [search, fetch, script, find] = [
    serverCall('web_search', { query: 'vite 8' }),
    serverCall('web_fetch', { url: page.url }),
    serverCall('bash_code_execution', { command: 'echo 42' }),
    serverCall('tool_search_tool_bm25', { query: 'look' }),
  ];
  rig.api.play({
    container: 'container_one',
    content: [
      thinking('Look it up.'),
      ...[search, fake.searchResult(search, [page]), fetch, fake.fetchResult(fetch, { ...page, text: 'Renamed.' })],
      ...[script, fake.codeResult(script, { stdout: '42' }), find, fake.toolSearchResult(find, ['look'])],
      text('It is in the guide.', [fake.searchCitation({ ...page, cited_text: 'Renamed.' })]),
      text('It was renamed.', [fake.documentCitation({ document_index: 0, cited_text: 'Renamed.' })]),
    ],
  });
  await rig.say('What changed?');
  expect(rig.chat.log.history.container).toBeDefined();
  await rig.moveTo(host, ACCOUNT.key);
  rig.api.play(done, done);
  await rig.say('Go on');
  await rig.crash();
  await rig.say('And again');

  expect(rig.api.messages).toHaveLength(3);
  expect(rig.last.container).toBeUndefined();
  expect(blocksOf(rig.last).filter((block) => block.type !== 'text' || block.citations)).toEqual([]);
  expect(JSON.stringify(rig.last.messages[1])).toMatch(/Migration guide: https:\/\/vite.dev\/guide.*Renamed\..*42/);
});

test.each<[HostName, Access, [number, string] | undefined, string]>([
  ['bedrock', 'wrong-dummy-key', undefined, 'Amazon Bedrock did not accept the key: Request had invalid'],
  ['vertex', async () => bearer('old-dummy-token'), undefined, 'Run "gcloud auth application-default login"'],
  ['aws', signed, [403, 'Signature expired: 20260101T000000Z is now earlier'], "Set this machine's clock"],
  [
    'google-cloud',
    token,
    [403, 'Permission denied on dummy-token.'],
    'refused the request: Permission denied on [secret]',
  ],
  ['vertex', token, [404, 'Publisher Model was not found.'], 'enabled in Model Garden'],
  ['foundry', ACCOUNT.key, [404, 'It does not exist.'], '(DeploymentNotFound) (request cloud_'],
  ['bedrock', ACCOUNT.key, [400, 'The provided model identifier is invalid.'], 'does not have claude-opus-5-5'],
  ['vertex', token, [429, 'Quota exceeded.'], 'The rate limit was reached: Quota exceeded'],
])("an error in %s's own shape is explained (%#)", async (host, access, denial, explanation) => {
  const rig = await startMovableChat();
  const cloud = await rig.moveTo(host, access);
  cloud.tokens.add('dummy-token');
  cloud.denial = denial;
  await rig.say('Hello');
  expect(rig.notices()).toContain(explanation);
});

test('the gate refuses what the policy no longer permits once the sign-in is through, and what the host lacks', async () => {
  const rig = await startMovableChat();
  const cloud = await rig.moveTo('vertex', async () => {
    rig.configure({ 'cloud.project': 'another-project' });
    return bearer('dummy-token');
  });
  const [finding] = await checkConnection(cloud.connection, new AbortController().signal);
  expect(finding.detail).toMatch(new RegExp(`Nothing was sent.*${HOSTS.vertex.prefix}.* is outside the base URL`));
  expect(cloud.requests).toEqual([]);

  const bedrock = await rig.moveTo('bedrock', ACCOUNT.key);
  const { fault } = await createApi(bedrock.connection).files.describe('file_1', new AbortController().signal);
  expect(fault.text).toContain('Amazon Bedrock does not offer the sandbox');
  expect(bedrock.requests).toEqual([]);
});
