import { THIS_CHAT, type Combined } from './settings/combine';
import { settings } from './settings/descriptors';

/** What a cloud or a release adds to a model's own id. */
const DECORATION = /^([\w-]+\.)?anthropic\.|([-@]\d{8})?(-v\d+(:\d+)?)?$/g;

/**
 * Whether a list has the id that a request would carry, or that id's plain form.
 * Aliases have no say: they are the user's word, and a gateway may serve anything under a name.
 */
export function listsModel(list: readonly string[] | undefined, id: string): boolean {
  const forms = [id.toLowerCase(), id.toLowerCase().replace(DECORATION, '')];
  return list?.some((entry) => forms.includes(entry.toLowerCase())) ?? true;
}

/** Which model applies, and why. */
export interface ModelChoice {
  /** A sentence for the model menu. */
  reason: string;
  /** Why the model that was chosen for this chat does not apply. */
  overruled?: string;
  /** Whether a model was chosen for this chat. */
  isOwn: boolean;
}

function resolveAllowed({ stated, credit }: Combined): string[] | undefined {
  const lists = stated('allowedModels');
  credit(
    'allowedModels',
    lists.map(({ scope }) => scope.label),
  );
  if (lists.length === 0) return undefined;
  const entries = lists
    .flatMap(({ value }) => value)
    .filter(Boolean)
    .map((id) => (/^claude-/i.test(id) ? id.toLowerCase() : id));
  return [...new Set(entries)].filter((id) => lists.every(({ value }) => listsModel(value, id)));
}

/** A model that `allowedModels` leaves out gives way to the next choice, and in the end to the first that is allowed. */
export function resolveModels(scopes: Combined, ofChat: string | undefined) {
  const { stated, notify, sources } = scopes;
  const allowed = resolveAllowed(scopes);
  const limit = `outrider.allowedModels (${sources.allowedModels?.join(', ') ?? ''})`;
  const narrowest = (name: 'model' | 'delegate.model') => {
    const chosen = stated(name).findLast(({ scope, value }) => {
      if (listsModel(allowed, value)) return true;
      notify(name, scope, `It is ignored, because ${value} is not in ${limit}.`);
      return false;
    });
    if (stated(name).length > 0) sources[name] = chosen ? [chosen.scope.label] : sources.allowedModels;
    return chosen;
  };
  const [set, forSubagents] = [narrowest('model'), narrowest('delegate.model')];
  const first = set || listsModel(allowed, settings.model.default) ? undefined : allowed?.[0];
  const usual = set?.value ?? first ?? settings.model.default;
  if (first) sources.model = sources.allowedModels;
  const origin = first ? `the first in ${limit}` : `from outrider.model (${set?.scope.label ?? 'default'})`;

  const own = ofChat && listsModel(allowed, ofChat) ? ofChat : undefined;
  if (own) sources.model = [THIS_CHAT];
  const overruled = ofChat && !own ? `${ofChat} was chosen for this chat, but is not in ${limit}.` : undefined;
  const reason =
    own && own !== usual
      ? `This chat keeps ${own}, which was chosen for it. New chats use ${usual}, ${origin}.`
      : `This chat uses ${usual}, ${origin}.`;
  const choice: ModelChoice = { reason, isOwn: Boolean(ofChat), ...(overruled && { overruled }) };
  return { allowed, model: own ?? usual, forSubagents: forSubagents?.value, choice };
}
