import { HEADER_PLACEHOLDER } from './descriptors';
import type { Reading } from './scopes';

/** Points out a header or an alias that will not do what it seems to. */
export function checkGateway({ stated, notify }: Reading): void {
  for (const { scope, value } of stated('headers')) {
    for (const [name, text] of Object.entries(value)) {
      if (text.replace(HEADER_PLACEHOLDER, '').includes('${'))
        notify('headers', scope, `"${name}" is sent as typed. Only \${apiKey} and \${secret:name} are filled in.`);
    }
  }
  for (const { scope, value } of stated('modelAliases')) {
    for (const id of Object.values(value).filter((each) => !/claude-/i.test(each)))
      notify('modelAliases', scope, `"${id}" is no Anthropic model id. Write {"gateway's name": "claude-opus-5-5"}.`);
  }
}
