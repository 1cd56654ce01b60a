import { apiEnvironment } from './api-environment';

// A developer's own key, token and gateway must never reach the code under test.
for (const name of Object.keys(process.env)) {
  if (name.startsWith('ANTHROPIC_')) delete process.env[name];
}
Object.assign(process.env, apiEnvironment());
