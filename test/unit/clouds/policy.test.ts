import { expect, test } from 'vitest';
import { modelProfile } from '../../../src/models/profile';
import { domainLabel } from '../../../src/policy/explain/explain';
import { policyReport } from '../../../src/policy/explain/report';
import { isStricter } from '../../../src/policy/policy';
import { noticesOf, policyOf } from '../policy/scopes';
import { SETTINGS } from './rig';

const models = (location: string) => `/v1/projects/demo-project/locations/${location}/publishers/anthropic/models`;
const foundry = 'https://my-ai.services.ai.azure.com/anthropic';

test.each([
  [SETTINGS.aws, 'https://aws-external-anthropic.eu-west-1.api.aws'],
  [
    { 'cloud.provider': ' Bedrock', 'cloud.region': 'US-East-1 ' },
    'https://bedrock-mantle.us-east-1.api.aws/anthropic',
  ],
  [
    SETTINGS['google-cloud'],
    'https://claude.googleapis.com/v1/projects/demo-project/locations/global/workspaces/wrkspc_demo/invoke',
  ],
  [SETTINGS.vertex, `https://europe-west4-aiplatform.googleapis.com${models('europe-west4')}`],
  [{ ...SETTINGS.vertex, 'cloud.region': 'eu' }, `https://aiplatform.eu.rep.googleapis.com${models('eu')}`],
  [{ ...SETTINGS.vertex, 'cloud.region': 'global' }, `https://aiplatform.googleapis.com${models('global')}`],
  [{ ...SETTINGS.vertex, baseUrl: 'https://gw.example/g/v1' }, `https://gw.example/g${models('europe-west4')}`],
  [{ ...SETTINGS.foundry, 'cloud.resource': 'my-ai' }, foundry],
  [{ ...SETTINGS.foundry, 'cloud.resource': 'https://My-AI.services.ai.azure.com/anthropic/v1/messages' }, foundry],
  [{ ...SETTINGS.foundry, baseUrl: `${foundry}/` }, foundry],
  [{ ...SETTINGS.foundry, baseUrl: 'https://gw.example' }, 'https://gw.example/anthropic'],
])('%j leads to %s, whatever ANTHROPIC_BASE_URL says', (user, baseUrl) => {
  const policy = policyOf({ user }, { envBaseUrl: 'https://other.example' });
  expect([policy.baseUrl, policy.blocked]).toEqual([baseUrl, undefined]);
});

test.each([
  [{ 'cloud.provider': 'bedrok' }, 'must be one of anthropic, aws'],
  [{ 'cloud.provider': 'aws' }, 'needs outrider.cloud.region and outrider.workspaceId'],
  [{ ...SETTINGS.bedrock, 'cloud.region': 'x.example/' }, 'needs outrider.cloud.region'],
  [{ ...SETTINGS.foundry, 'cloud.resource': 'x.example#' }, 'needs outrider.cloud.resource'],
])('%j sends nothing anywhere', (user, reason) => {
  expect(policyOf({ user }).blocked.reason).toContain(reason);
});

test('a workspace cannot choose the host', () => {
  const policy = policyOf({ workspace: SETTINGS.bedrock });
  expect([policy.baseUrl, policy.blocked]).toEqual(['https://api.anthropic.com', undefined]);
});

test("an administrator's host and region hold against the user's provider, region and base URL", () => {
  const user = { ...SETTINGS.vertex, baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com' };
  const policy = policyOf({ admin: SETTINGS.bedrock, user });
  expect(policy.baseUrl).toBe('https://bedrock-mantle.eu-west-1.api.aws/anthropic');
  expect(noticesOf(policy)).toMatch(/pins bedrock[^]*pins eu-west-1[^]*pins the host/);
  expect(isStricter(policy, policyOf({ user }))).toBe(true);
  const direct = policyOf({ admin: { 'cloud.provider': 'anthropic' } }, { envBaseUrl: 'https://other.example' });
  expect(direct.baseUrl).toBe('https://api.anthropic.com');
});

test('the panel and Show Policy say what the host lacks', () => {
  const policy = policyOf({ user: SETTINGS.vertex });
  expect(domainLabel(policy).tooltip).toContain('Fetch: Off. Google Vertex AI does not offer web fetch.');
  const report = policyReport(policy, modelProfile(policy.model), []);
  expect(report).toContain('Google Vertex AI does not offer web fetch, the sandbox or batches. [user]');
  expect(report).toContain('Web fetch: Off. Google Vertex AI does not offer web fetch. [user]');
  expect(report).toContain('Batches are off on Google Vertex AI');
});
