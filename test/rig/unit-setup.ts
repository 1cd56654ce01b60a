import { apiEnvironment, NO_METADATA } from './api-environment';

// A developer's own key, token, gateway and cloud accounts must never reach the code under test.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|AWS|AZURE|GOOGLE|GCLOUD|GCE|CLOUDSDK)_/.test(name)) delete process.env[name];
}
Object.assign(process.env, apiEnvironment(), NO_METADATA);
