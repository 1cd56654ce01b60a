import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { sendJson } from '../http';
import { ACCOUNT } from './hosts';

/** An AWS credentials file with the profile "work". */
export function awsProfile(sessionToken: string): string {
  const keys = [`aws_access_key_id = ${ACCOUNT.accessKeyId}`, `aws_secret_access_key = ${ACCOUNT.secretAccessKey}`];
  return ['[work]', ...keys, `aws_session_token = ${sessionToken}`, ''].join('\r\n');
}

/** A token service that hands these out in turn and then refuses, and the key file that leads Google's library to it. */
export async function startGoogleSignIn(tokens: readonly string[]) {
  const left = [...tokens];
  const server = createServer((_, response) => {
    const token = left.shift();
    if (token) sendJson(response, 200, { access_token: token, expires_in: 3600 });
    else sendJson(response, 400, { error: 'invalid_grant' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const keyFile = JSON.stringify({
    type: 'external_account_authorized_user',
    token_url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`,
    client_id: 'dummy',
    client_secret: 'dummy',
    refresh_token: 'dummy',
    quota_project_id: 'billed',
  });
  return { keyFile, close: () => server.close().closeAllConnections() };
}
