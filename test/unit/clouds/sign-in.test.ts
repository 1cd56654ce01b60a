// Every library is given a named source: a profile or a key file in a temporary folder, or a token provider.
// With one, none of them runs its default search.
import { createHash } from 'node:crypto';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { awsCredentials } from '../../../src/api/hosts/aws';
import { inDialect } from '../../../src/api/hosts/dialect';
import { entraCredentials } from '../../../src/api/hosts/entra';
import { accessTo, suggestedProviders } from '../../../src/api/hosts/environment';
import { googleCredentials } from '../../../src/api/hosts/google';
import { sha256 } from '../../../src/base/hash';
import { text } from '../../fake-api';
import { awsProfile, startGoogleSignIn } from '../../fake-api/clouds';
import { never, until } from '../chat/harness';
import { AWS_KEYS, startMovableChat } from './rig';

afterEach(() => vi.unstubAllEnvs());

async function start(files = {}, settings = {}) {
  const rig = await startMovableChat({ files, settings });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, rig.workspace.folder);
  for (const name of ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy']) vi.stubEnv(name, undefined);
  rig.api.respondWith(() => ({ content: [text('Done.')] }));
  return rig;
}

test("an AWS profile's expired session is explained, and its renewal is picked up", async () => {
  const rig = await start({ '.aws/credentials': awsProfile('first-session') }, { 'cloud.profile': 'work' });
  const cloud = await rig.moveTo('bedrock', (where) => awsCredentials(where, {}));
  cloud.tokens.add('first-session');
  await rig.say('One');

  cloud.tokens = new Set(['second-session']);
  rig.workspace.write('.aws/credentials', awsProfile('second-session'));
  await rig.say('Two');
  expect(rig.api.messages).toHaveLength(2);
  expect(rig.services.secrets).toContain('second-session');

  cloud.tokens.clear();
  await rig.say('Three');
  expect(rig.notices()).toMatch(/did not accept your sign-in: .* is expired.*Run "aws sso login --profile work"/);
  expect(cloud.requests).toHaveLength(5);
});

test.each([
  ['sso', 'The SSO session associated with this profile has expired'],
  ['misspelt', 'Could not resolve credentials using profile: [misspelt]'],
])('the AWS profile "%s" gives its cause, and nothing is sent', async (name, cause) => {
  const startUrl = 'https://127.0.0.1:9/start';
  const files = {
    '.aws/config': `[profile sso]\nsso_start_url=${startUrl}\nsso_region=eu-west-1\nsso_account_id=1\nsso_role_name=r\n`,
    [`.aws/sso/cache/${createHash('sha1').update(startUrl).digest('hex')}.json`]:
      '{"accessToken": "dummy", "expiresAt": "2020-01-01T00:00:00Z"}',
  };
  const rig = await start(files, { 'cloud.profile': name });
  const cloud = await rig.moveTo('bedrock', (where) => awsCredentials(where, {}));
  await rig.say('Hello');
  expect(rig.notices()).toContain(`could not sign in to Amazon Bedrock: ${cause}`);
  expect(cloud.requests).toEqual([]);
});

test("Google's token is renewed when the host refuses it, and a lapsed sign-in is explained", async () => {
  const tokens = ['first-dummy-token', 'second-dummy-token'];
  const google = await startGoogleSignIn(tokens);
  onTestFinished(google.close);
  const rig = await start({ 'google.json': google.keyFile });
  const env = { GOOGLE_APPLICATION_CREDENTIALS: rig.workspace.at('google.json') };
  const cloud = await rig.moveTo('vertex', (where) => googleCredentials(where, env));
  for (const valid of [...tokens, 'none']) {
    cloud.tokens = new Set([valid]);
    await rig.say('Hello');
  }
  expect(rig.api.messages).toHaveLength(2);
  expect(cloud.requests[0].headers['x-goog-user-project']).toBe('billed');
  expect(rig.notices()).toMatch(/could not sign in to Google Vertex AI: .*invalid_grant.*Run "gcloud auth/);
});

test("Entra's token is kept while it lasts, and renewed before it expires", async () => {
  const lifetimes = [30_000, 3_600_000];
  const getToken = vi.fn(async () => ({ token: 'dummy-token', expiresOnTimestamp: Date.now() + lifetimes.shift() }));
  const rig = await start();
  (await rig.moveTo('foundry', () => entraCredentials({ getToken }))).tokens.add('dummy-token');
  for (const message of ['One', 'Two', 'Three']) await rig.say(message);
  expect(rig.api.messages).toHaveLength(3);
  expect(getToken.mock.calls).toEqual(Array(2).fill(['https://ai.azure.com/.default']));
});

test('Stop does not wait for a sign-in that hangs', async () => {
  const rig = await start();
  const obtain = vi.fn(() => never);
  await rig.moveTo('vertex', obtain);
  const turn = rig.say('Hello');
  await until(() => obtain.mock.calls.length > 0);
  rig.chat.stop();
  await turn;
  expect(rig.notices()).not.toContain('sign in');
});

test("Bedrock's runtime gets an inference profile of the region's area, and its own service in the signature", async () => {
  const cloud = { provider: 'bedrock', region: 'eu-west-1' } as const;
  const url = 'https://bedrock-runtime.eu-west-1.amazonaws.com/anthropic/v1/messages';
  const built = { method: 'POST', url, headers: new Headers(), body: '{"model":"claude-opus-5-5"}' };
  const { headers, body } = await (await awsCredentials(cloud, AWS_KEYS)).sign(inDialect(built, cloud, ''));
  expect(body).toBe('{"model":"eu.anthropic.claude-opus-5-5"}');
  expect(headers.get('authorization')).toContain('/eu-west-1/bedrock/aws4_request');
  expect(headers.get('x-amz-content-sha256')).toBe(sha256(body));
});

test("Anthropic's key never serves a cloud, and no sign-in begins without the user's word", () => {
  const bedrock = { provider: 'bedrock' } as const;
  const nothing = { signIn: false };
  const keys = { ANTHROPIC_API_KEY: 'direct', AWS_BEARER_TOKEN_BEDROCK: ' "cloud" ' };
  expect(accessTo(bedrock, nothing, { ANTHROPIC_API_KEY: 'direct', AWS_REGION: 'eu-west-1' })).toBeUndefined();
  expect(accessTo(bedrock, nothing, keys)).toEqual({ key: 'cloud' });
  expect(accessTo(bedrock, { key: 'stored', signIn: false }, keys)).toEqual({ key: 'stored' });
  expect(accessTo(bedrock, { signIn: true }, keys)).toBe('sign-in');
  expect(accessTo({ ...bedrock, profile: 'work' }, nothing, keys)).toBe('sign-in');
  expect(accessTo(bedrock, nothing, { AWS_PROFILE: 'work' })).toBe('sign-in');
  expect(accessTo({ provider: 'anthropic', profile: 'work' }, nothing, keys)).toEqual({ key: 'direct' });
});

test('the set-up suggests first what the environment switches on', () => {
  const env = {
    ANTHROPIC_FOUNDRY_RESOURCE: 'r',
    CLAUDE_CODE_USE_VERTEX: 'True',
    CLAUDE_CODE_USE_BEDROCK: '0',
    GOOGLE_CLOUD_PROJECT: 'p',
  };
  expect([...suggestedProviders(env)]).toEqual([
    ['vertex', 'CLAUDE_CODE_USE_VERTEX'],
    ['foundry', 'ANTHROPIC_FOUNDRY_RESOURCE'],
  ]);
});
