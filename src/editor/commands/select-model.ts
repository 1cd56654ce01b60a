import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { priceOf } from '../../models/prices';
import { builtInModels, modelProfile, type ModelProfile } from '../../models/profile';
import { retention } from '../../models/retention';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import { listsModel } from '../../policy/resolve-models';
import { inertMessage } from '../dialogs';

type Row = vscode.QuickPickItem & { model?: ModelProfile };

const FOLLOW: Row = { label: 'Follow Settings', description: 'Use outrider.model and outrider.effort in this chat' };

/** The models that the policy allows, and why they are the built-in ones if they are. */
async function modelsFor(chat: Chat): Promise<{ models: ModelProfile[]; placeHolder?: string }> {
  const api = await chat.services.connect(chat);
  const listed = 'level' in api ? { fault: api } : await api.models();
  const { allowedModels, modelAliases } = chat.policy;
  const known = listed.fault ? builtInModels(modelAliases) : listed.value;
  const unlisted = allowedModels?.filter((entry) => !known.some(({ id }) => listsModel([entry], id))) ?? [];
  return {
    models: [
      ...known.filter(({ id }) => listsModel(allowedModels, id)),
      ...unlisted.map((id) => modelProfile(id, undefined, modelAliases)),
    ],
    placeHolder: listed.fault && `These are built in, since the API gave no list. ${listed.fault.text}`,
  };
}

export async function selectModel(chat: Chat): Promise<void> {
  const { models, placeHolder } = await modelsFor(chat);
  const { modelChoice, allowedModels, sources } = chat.policy;
  const pinned = allowedModels && `The models are limited by ${sources.allowedModels?.join(', ') ?? ''}.`;
  const prompt = [modelChoice.overruled, modelChoice.reason, pinned].filter(Boolean).join(' ');
  const rows = [...models.map((model) => describe(model, chat.policy)), ...(modelChoice.isOwn ? [FOLLOW] : [])];
  const options = { title: 'Select Model', placeHolder, prompt: inertMessage(prompt), matchOnDescription: true };
  const row = await vscode.window.showQuickPick(rows, options);
  if (!row) return;
  const { model } = row;
  if (!model) {
    chat.choose({ model: undefined, effort: undefined });
    return;
  }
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

function describe(model: ModelProfile, policy: Policy): Row {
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
