import type { FakeModel } from './models';

/** Behaviour that is inferred, not documented or observed. Each is enforced unless set to false. */
export interface Unverified {
  /** Domain lists follow the Managed Agents grammar: no ports, addresses, local names and so on. */
  domainGrammar?: boolean;
  /** All tools of a request use the same kind of domain list. */
  oneKindOfDomainList?: boolean;
  /** Domain lists and `allowed_callers` are part of what a thinking signature binds. */
  signaturesBindToolPolicy?: boolean;
  /** A system message is refused while a server call is pending. */
  noSystemMessageWhilePending?: boolean;
}

export interface FakeApiOptions {
  /** Replaces `defaultModels`. */
  models?: FakeModel[];
  /** Sites that bar the crawler, so that web search cannot be limited to them. */
  barredDomains?: string[];
  organization?: { allowed?: string[]; blocked?: string[]; zdr?: boolean };
  /** The only key accepted. By default any non-empty bearer key is. */
  apiKey?: string;
  /** False leaves `requests` and `messages` empty, so that a benchmark does not hold them. */
  keepRequests?: boolean;
  /** False skips the request rules and leaves thinking unbound, so that a benchmark does not time them. */
  validate?: boolean;
  unverified?: Unverified;
}
