import type { ChangedFile } from '../log/changes';
import type { Cost } from '../log/cost';
import type { Chip, LocalDetail } from '../log/details';
import type { Notice } from '../log/notice';
import type { Approval } from '../log/turn-event';

/** What the panel shows. Items form a flat list; a call made by a script names that script's card as its `parent`. */
export type Item =
  | UserItem
  | TextItem
  | ThinkingItem
  | CallItem
  | SourcesItem
  | FileItem
  | CostItem
  | SummaryItem
  | ChangesItem
  | NoticeItem
  | UnknownItem;

interface ItemBase {
  id: string;
  /** The `delegate` call of the subagent whose transcript this is part of. */
  subagent?: string;
  /** Still on screen and on disk, but left out of what the model sees from now on. */
  cut?: boolean;
  /** It is cut because its response was stopped or broke off. */
  unfinished?: boolean;
}

export interface UserItem extends ItemBase {
  kind: 'user';
  /** Its index in the log. */
  entry: number;
  chips?: Chip[];
  text: string;
}

export interface Source {
  /** Counts from 1 within a turn. */
  number: number;
  title: string;
  url?: string;
}

export interface Citation extends Source {
  /** Where in the item's text the marker goes. */
  offset: number;
  quote: string;
  /** Where in its page the API says the quote begins. */
  start?: number;
  /** The fetch whose page holds the quote, so that it can be opened there. */
  callId?: string;
}

/** Markdown. The API splits a cited answer into many text blocks; one item joins a run of them. */
export interface TextItem extends ItemBase {
  kind: 'text';
  text: string;
  citations: Citation[];
}

export interface ThinkingItem extends ItemBase {
  kind: 'thinking';
  /** Empty when the API withholds it. */
  text: string;
  running: boolean;
  ms?: number;
}

/** `waiting` is a call that has been made and not begun, such as a server call held back by a local one. */
export type CallState = 'running' | 'waiting' | 'done' | 'failed' | 'stopped';

export type CallDetail =
  | LocalDetail
  | { type: 'search'; results: { url: string; title: string; age?: string }[] }
  | {
      type: 'fetch';
      url: string;
      title?: string;
      pdf?: boolean;
      /** It failed only because the user has not named the URL. */ approvable?: boolean;
    }
  | { type: 'code'; language: string; code: string; stderr?: string; exitCode?: number; encrypted?: boolean };

export interface SubagentProgress {
  step: string;
  searches: number;
  pages: number;
  files: number;
  cost: Cost;
}

export interface CallItem extends ItemBase {
  kind: 'call';
  name: string;
  /** `local` is the user's machine; the other two are Anthropic's side. */
  where: 'local' | 'server' | 'sandbox';
  parent?: string;
  /** The card's one line, such as `Searched "vite 8 migration"`. */
  title: string;
  /** For a script's call: what to call many of its kind, such as `Read files`. */
  group?: string;
  /** A few words for the end of that line, such as `10 results`. */
  meta?: string;
  state: CallState;
  /** Why it failed, stopped or waits, in plain words. */
  reason?: string;
  ms?: number;
  /** When a call with a side effect began, by the host's clock. */
  startedAt?: number;
  /** How many images its result holds. */
  images?: number;
  /** The input as JSON, shortened if long, and incomplete while it streams. */
  input: string;
  /** A command's output, a script's stdout, a page's text or a tool's answer, shortened if long. */
  output: string;
  detail?: CallDetail;
  approval?: Approval;
  /** For a `delegate` call, once its subagent has started. */
  progress?: SubagentProgress;
  /** For a script's call: the bytes of its answer, which the model never had to read. */
  keptOut?: number;
}

export interface SourcesItem extends ItemBase {
  kind: 'sources';
  sources: Source[];
}

/** A file that the sandbox wrote. */
export interface FileItem extends ItemBase {
  kind: 'file';
  fileId: string;
  name: string;
  mediaType: string;
  size: string;
  blob?: string;
  /** It is shown in the chat. */
  image: boolean;
  problem?: string;
}

/** What a turn cost. */
export interface CostItem extends ItemBase {
  kind: 'cost';
  cost: Cost;
}

/** Marks where the chat was compacted. Later requests start from this Markdown text. */
export interface SummaryItem extends ItemBase {
  kind: 'summary';
  text: string;
}

/** File changes between two entries of the log, or only those to one path. */
export interface ChangeRange {
  from: number;
  to?: number;
  path?: string;
}

export interface ChangesItem extends ItemBase {
  kind: 'changes';
  range: { from: number; to: number };
  files: ChangedFile[];
  /** Then more may have changed than undo covers. */
  ranCommands?: boolean;
}

export interface NoticeItem extends ItemBase, Notice {
  kind: 'notice';
}

export interface UnknownItem extends ItemBase {
  kind: 'unknown';
  type: string;
  json: string;
}

/** `put` replaces the item with that id in place, or adds it at the end. */
export type Patch =
  { op: 'put'; item: Item } | { op: 'append'; id: string; field: 'text' | 'input' | 'output'; text: string };
