export const DUMMY_KEY = 'sk-ant-test-key';

/** A loopback port that `fetch` refuses to open, so a request made without a fake API goes nowhere. */
const NO_API = 'http://127.0.0.1:9';

/** The variables that point the product at a fake API. */
export function apiEnvironment(url = NO_API) {
  return { ANTHROPIC_API_KEY: DUMMY_KEY, ANTHROPIC_BASE_URL: url };
}

/** No test asks a cloud's library to search for credentials. Should one do so by mistake, it calls no metadata address. */
export const NO_METADATA = {
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  AZURE_TOKEN_CREDENTIALS: 'EnvironmentCredential',
};
