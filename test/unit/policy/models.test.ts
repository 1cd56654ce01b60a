import { expect, test } from 'vitest';
import { checkParams } from '../../../src/api/gate/gate';
import { explainPolicy } from '../../../src/policy/explain/explain';
import { isStricter } from '../../../src/policy/policy';
import { text } from '../../fake-api';
import { batchWindow, libs } from '../batch/harness';
import { delegate, research } from '../chat/subagents';
import { noticesOf, policyOf } from './scopes';

const [opus, sonnet, haiku] = ['claude-opus-5-5', 'claude-sonnet-5-5', 'claude-haiku-5-5'];
const admin = { allowedModels: [sonnet, haiku] };
const atGate = (model, scopes) => checkParams({ model, max_tokens: 9, messages: [] }, policyOf(scopes));

test("the administrator's model stays a default, and never blocks", () => {
  const scopes = { admin: { model: sonnet }, user: { model: opus } };
  expect([policyOf({ admin: scopes.admin }).model, policyOf(scopes).model, atGate(opus, scopes)]).toEqual([
    sonnet,
    opus,
    undefined,
  ]);
});

test.each([sonnet, `${haiku}-20260101`, `${haiku}@20260101`, `eu.anthropic.${sonnet}-v1:0`])(
  'the gate passes %s',
  (model) => expect(atGate(model, { admin })).toBeUndefined(),
);

test.each([opus, 'claude-sonnet-5', `${sonnet}-router`, `other/${sonnet}`, 'large'])(
  'the gate refuses %s, whatever the user lists or calls it',
  (model) => {
    const user = { allowedModels: [model, sonnet], modelAliases: { [model]: sonnet } };
    expect(atGate(model, { admin, user })).toContain('not in outrider.allowedModels');
  },
);

test("a gateway's name passes if it is listed, and a list that is empty or not understood allows nothing", () => {
  expect(
    atGate('large', { admin: { allowedModels: ' large, small' }, user: { modelAliases: { large: opus } } }),
  ).toBeUndefined();
  for (const allowedModels of [[], ['claude-*'], 5])
    expect(atGate(opus, { user: { allowedModels } })).toContain('allows none');
});

test('a model that is left out gives way to the next choice, and Show Policy names the pinned ones', () => {
  expect(policyOf({ admin })).toMatchObject({ model: sonnet, notices: [] });
  const policy = policyOf({ admin, user: { model: haiku }, workspace: { model: opus } });
  expect([policy.model, noticesOf(policy)]).toEqual([haiku, expect.stringContaining(`${opus} is not in`)]);
  expect(explainPolicy(policy)).toContainEqual({
    title: 'Allowed models',
    value: expect.stringContaining(`Pinned to ${sonnet}, ${haiku}`),
    scopes: ['admin'],
  });
  expect([isStricter(policy, policyOf()), isStricter(policyOf(), policy)]).toEqual([true, false]);
});

test('a chat and its subagents send only allowed models, and the chat says why', async () => {
  const settings = { ...admin, 'delegate.model': opus };
  const rig = await research([{ content: [delegate('a')] }], () => ({ content: [text('A.')] }), { settings });
  rig.chat.choose({ model: opus });
  await rig.say('Go');
  expect(rig.api.messages.map(({ model }) => model)).toEqual([sonnet, sonnet, sonnet]);
  expect(rig.notices()).toMatch(/opus-5-5 was chosen for this chat[^]*delegate\.model/);
});

test('a batch is refused, also one that began before the list', async () => {
  const window = await batchWindow({ 'libs.csv': libs(2) });
  const job = await window.start({ model: opus });
  window.set(admin);
  await window.run(job);
  expect([job.stop?.text, window.api.batches.all]).toEqual([expect.stringContaining('allowedModels'), []]);
  await expect(window.start({ model: opus, prompt: 'Other {{name}}' })).rejects.toThrow('allowedModels');
});

test('the model menu can say which model applies, and why', () => {
  const reason = (scopes, model?) => policyOf(scopes, { chat: { model } }).modelChoice.reason;
  expect(reason({ user: { model: haiku } }, sonnet)).toBe(
    `This chat keeps ${sonnet}, which was chosen for it. New chats use ${haiku}, from outrider.model (user).`,
  );
  expect(reason({ user: { model: haiku }, workspace: { model: opus } })).toBe(
    `This chat uses ${opus}, from outrider.model (workspace).`,
  );
  expect(reason({ admin })).toBe(`This chat uses ${sonnet}, the first in outrider.allowedModels (admin).`);
});
