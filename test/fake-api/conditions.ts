import type { IncomingHttpHeaders } from 'node:http';
import { reject, Rejection } from './rejection';
import { history, isObject, type MessagesBody } from './wire';

/** What differs between keys, organizations and gateways. A test may change these at any time. */
export interface Conditions {
  /** The key is not scoped to a workspace, and may use this one. */
  workspace?: string;
  /** The web tools that the organization's administrator has turned off. */
  disabledTools?: ('web_search' | 'web_fetch')[];
  /** Tool types and tool fields that are newer than the gateway. */
  unknown?: string[];
  /** How many characters the documents of one request may hold. */
  documentText?: number;
  /** The Models API is overloaded. */
  modelsDown?: boolean;
  /** The Files API answers 503 to whoever asks for a file. */
  filesDown?: boolean;
  /** This many uploads are stored, and then their connection is reset. */
  lostUploadAnswers?: number;
}

export function checkWorkspace(headers: IncomingHttpHeaders, { workspace }: Conditions): void {
  const sent = headers['anthropic-workspace-id'];
  if (workspace === undefined) return;
  if (sent === undefined) {
    reject(
      'This API key is not scoped to a workspace, so this request must include the anthropic-workspace-id header with the ID of the workspace to use. Add the header, or use an API key that is scoped to a workspace.',
    );
  }
  if (!/^wrkspc_\w+$/.test(String(sent))) reject('anthropic-workspace-id header must be a valid workspace ID.');
  if (sent !== workspace) throw new Rejection(`Workspace \`${String(sent)}\` not found.`, 404, 'not_found_error');
}

export function checkConditions(body: MessagesBody, conditions: Conditions): void {
  const { disabledTools = [], unknown = [], documentText } = conditions;
  for (const [index, tool] of (body.tools ?? []).entries()) {
    const type = tool.type ?? 'custom';
    if (unknown.includes(type)) {
      reject(
        `tools.${index}: Input tag '${type}' found using 'type' does not match any of the expected tags: 'bash_20250124', 'custom'`,
      );
    }
    const field = unknown.find((name) => name in tool);
    if (field) reject(`tools.${index}.${type}.${field}: Extra inputs are not permitted`);
  }
  const disabled = disabledTools.find((name) => body.tools?.some((tool) => tool.name === name));
  if (disabled === 'web_search') reject('Web search is not enabled for this organization.');
  if (disabled === 'web_fetch')
    reject('An administrator has turned off URL access for this organization.', 'organization_url_fetch_disabled');
  if (documentText !== undefined && documentLength([...history(body)].map(({ block }) => block)) > documentText)
    reject('The documents could be split into too many sentences. Send less text.', 'document_text_limit_exceeded');
}

function documentLength(content: unknown): number {
  if (Array.isArray(content)) return content.reduce((sum: number, part) => sum + documentLength(part), 0);
  if (!isObject(content)) return 0;
  const isDocument = content.type === 'document' || content.type === 'search_result';
  return isDocument
    ? JSON.stringify(content.source).length + JSON.stringify(content.content ?? '').length
    : documentLength(content.content);
}
