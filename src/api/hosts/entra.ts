import { DefaultAzureCredential, type TokenCredential } from '@azure/identity';
import { bearer, type Credentials } from './sign-in';

const SCOPE = 'https://ai.azure.com/.default';

/** A service principal from the environment, a managed identity, or the sign-in of Azure's command-line tools. */
export async function entraCredentials(source: TokenCredential = new DefaultAzureCredential()): Promise<Credentials> {
  const access = await source.getToken(SCOPE);
  if (!access) throw new Error('Microsoft Entra gave no access token.');
  return { ...bearer(access.token), expiresAt: access.expiresOnTimestamp };
}
