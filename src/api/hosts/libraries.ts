import type { Cloud } from '../../policy/hosts/hosts';
import { bearer, type Credentials } from './sign-in';

/** Each cloud's library is large, and loads only here. */
export async function cloudCredentials(cloud: Cloud, env: NodeJS.ProcessEnv): Promise<Credentials> {
  switch (cloud.provider) {
    case 'aws':
    case 'bedrock':
      return (await import('./aws')).awsCredentials(cloud, env);
    case 'google-cloud':
    case 'vertex':
      return (await import('./google')).googleCredentials(cloud, env);
    case 'foundry':
      if (env.ANTHROPIC_FOUNDRY_AUTH_TOKEN) return bearer(env.ANTHROPIC_FOUNDRY_AUTH_TOKEN.trim());
      return (await import('./entra')).entraCredentials();
    case 'anthropic':
      throw new Error("Anthropic's API takes a key.");
  }
}
