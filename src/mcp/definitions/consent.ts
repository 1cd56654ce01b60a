import type { Configured, Input } from './config';
import { describe, inputsOf, visible } from './launch';
import { hashOf } from '../names';
import type { Secrets } from '../oauth/account';

const ACCEPTED = 'mcpAccepted.v1';
const DISABLED = 'mcpDisabled.v1';
const INPUT = 'mcpInput.v1';

export interface ConsentHost {
  state: { get(key: string): unknown; update(key: string, value: unknown): PromiseLike<void> };
  secrets: Secrets;
  confirm(question: string, detail: string): Promise<boolean>;
  ask(server: string, input: Input, previous: string | undefined): Promise<string | undefined>;
}

const fileOf = ({ source }: Configured) => ('file' in source ? source.file : undefined);
const keyOf = (prefix: string, entry: Configured) => `${prefix} ${hashOf([fileOf(entry), entry.name])}`;
/** By file, so that a repository cannot get another's secret by using the same id. */
const inputKey = (entry: Configured, { id }: Input) => `${INPUT} ${hashOf([fileOf(entry), id])}`;

/**
 * An `envFile` counts, since a variable such as NODE_OPTIONS changes what runs. `oauth` counts if it passes on a
 * variable: the rest of it acts only in a sign-in, which the user starts and sees.
 */
function acceptance({ definition }: Configured, fromFile: object): string {
  const isPlain = 'url' in definition && !JSON.stringify(definition.oauth ?? {}).includes('${');
  return hashOf([isPlain ? { ...definition, oauth: undefined } : definition, fromFile]);
}

/** What the user has said about each server: that it may start, that it is not to, and the inputs that it needs. */
export class Consent {
  constructor(private readonly host: ConsentHost) {}

  isAccepted(entry: Configured, fromFile: object): boolean {
    return fileOf(entry) === undefined || this.host.state.get(keyOf(ACCEPTED, entry)) === acceptance(entry, fromFile);
  }

  async accept(entry: Configured, fromFile: Record<string, string>): Promise<boolean> {
    if (this.isAccepted(entry, fromFile)) return true;
    const { name, source, definition } = entry;
    const risk =
      'url' in definition
        ? 'It receives what Claude passes to its tools. Zero Data Retention does not cover that.'
        : 'It runs with your permissions. Domain lists and Zero Data Retention do not confine it.';
    const detail = `${describe(definition, fromFile)}\n\n${risk}`;
    if (!(await this.host.confirm(`Start the MCP server ${visible(name)} from ${source.label}?`, detail))) return false;
    await this.host.state.update(keyOf(ACCEPTED, entry), acceptance(entry, fromFile));
    return true;
  }

  isDisabled(entry: Configured): boolean {
    return this.host.state.get(keyOf(DISABLED, entry)) === true;
  }

  async setDisabled(entry: Configured, disabled: boolean): Promise<void> {
    if (disabled !== this.isDisabled(entry))
      await this.host.state.update(keyOf(DISABLED, entry), disabled || undefined);
  }

  async answerTo(entry: Configured, input: Input): Promise<string | undefined> {
    return this.host.secrets.get(inputKey(entry, input));
  }

  /** A restart offers the stored answers again: many servers start with a wrong token, and only their calls fail. */
  async askInputs(entry: Configured, again: boolean): Promise<boolean> {
    for (const input of inputsOf(entry)) {
      const stored = await this.answerTo(entry, input);
      if (stored !== undefined && !again) continue;
      const answer = await this.host.ask(entry.name, input, stored);
      if (answer === undefined) return false;
      await this.host.secrets.store(inputKey(entry, input), answer.trim());
    }
    return true;
  }
}
