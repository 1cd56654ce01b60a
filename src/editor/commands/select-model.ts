import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { priceOf } from '../../models/prices';
import { builtInModels, type ModelProfile } from '../../models/profile';
import { retention } from '../../models/retention';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import { apiFor } from '../connect';

export async function selectModel(chat: Chat): Promise<void> {
  const listed = await (await apiFor(chat.services, chat)).models();
  const placeHolder = listed.fault && `These are built in, since the API gave no list. ${listed.fault.text}`;
  const rows = (listed.fault ? builtInModels(chat.policy.modelAliases) : listed.value).map((model) =>
    describe(model, chat.policy),
  );
  const model = (
    await vscode.window.showQuickPick(rows, { title: 'Select Model', placeHolder, matchOnDescription: true })
  )?.model;
  if (!model) return;
  const refused = refusal(chat.policy, model.id);
  if (refused !== undefined) throw new Error(refused);

  const levels = [
    { label: "The model's own", effort: undefined },
    ...model.efforts.map((effort) => ({ label: effort, effort })),
  ];
  const level =
    model.efforts.length > 0
      ? await vscode.window.showQuickPick(levels, { title: `Effort for ${model.name}` })
      : levels[0];
  if (!level) return;
  // The chat keeps its own choice, since a workspace's setting would overrule the user's, which new chats start from.
  chat.choose({ model: model.id, effort: level.effort ?? 'default' });
  const settings = vscode.workspace.getConfiguration('outrider');
  await settings.update('model', model.id, vscode.ConfigurationTarget.Global);
  await settings.update('effort', level.effort, vscode.ConfigurationTarget.Global);
}

function describe(model: ModelProfile, policy: Policy): vscode.QuickPickItem & { model: ModelProfile } {
  const price = priceOf(policy, model.id);
  const marks = {
    eligible: '',
    required: 'Unavailable under ZDR: it requires retention',
    unknown: 'ZDR status unknown',
  };
  const facts = [
    `${model.contextWindow.toLocaleString('en-US', { notation: 'compact' })} context`,
    price ? `$${price.input.toFixed(2)} in, $${price.output.toFixed(2)} out per million tokens` : 'Price unknown',
    policy.zeroDataRetention && marks[retention(model.id, policy)],
  ];
  const description = model.id + (model.id === policy.model ? ' (current)' : '');
  return { model, label: model.name, description, detail: facts.filter(Boolean).join(' · ') };
}
