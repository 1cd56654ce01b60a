import { GoogleAuth } from 'google-auth-library';
import type { Cloud } from '../../policy/hosts/hosts';
import { bearer, type Credentials } from './sign-in';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';

/** Application default credentials. With the project given, the library does not go looking for one. */
export async function googleCredentials(cloud: Cloud, env: NodeJS.ProcessEnv): Promise<Credentials> {
  const keyFile = env.GOOGLE_APPLICATION_CREDENTIALS;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The warning is about others' files. This is the user's own.
  const client = await new GoogleAuth({ scopes: SCOPE, projectId: cloud.project, keyFile }).getClient();
  const { token } = await client.getAccessToken();
  if (!token) throw new Error('Google gave no access token.');
  const quota = env.GOOGLE_CLOUD_QUOTA_PROJECT || client.quotaProjectId;
  const expiresAt = client.credentials.expiry_date ?? undefined;
  return { ...bearer(token, quota ? { 'x-goog-user-project': quota } : {}), expiresAt };
}
