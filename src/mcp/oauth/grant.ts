import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client';

/** What a sign-in leaves in secret storage. A refresh uses only this, so it goes to no other issuer. */
export interface Grant {
  issuer: string;
  /** Missing for a server of the oldest kind, whose endpoints have fixed paths. */
  metadata?: AuthorizationServerMetadata;
  client: OAuthClientInformationMixed;
  /** The server that the tokens are good for. */
  resource: string;
  /** What was asked for, which a later request for more must repeat. */
  scope?: string;
  /** Missing once the issuer has withdrawn them. */
  tokens?: OAuthTokens;
  expiresAt?: number;
}

export function withTokens(grant: Grant, { id_token: _unused, ...tokens }: OAuthTokens): Grant {
  return { ...grant, tokens, expiresAt: tokens.expires_in ? Date.now() + tokens.expires_in * 1000 : undefined };
}
