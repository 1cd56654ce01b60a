import type { WebviewMessage } from './protocol';
import type { Ending, Layout, StoredDraft, ToolChoice } from './store/batch-format';

export type { ToolChoice };
export type Form = StoredDraft['form'];

/** `unconfirmed` was sent, but the API has not said that it made the batch. */
export type RowStatus = Ending | 'waiting' | 'unconfirmed' | 'running';

export interface Column {
  name: string;
  /** In characters. */
  width: number;
  role: 'input' | 'prompted' | 'answer' | 'status';
}

/** A line of the grid. Its cells are shortened. */
export interface GridRow {
  /** In a draft, the record or file. In a job, the job's row. */
  index: number;
  /** As the user's spreadsheet numbers it. */
  number: number;
  cells: string[];
  status?: RowStatus;
  /** In a draft, whether the row goes out. An empty row has neither. */
  sent?: boolean;
}

export interface Query {
  text: string;
  status?: RowStatus;
  sort?: { column: number; descending: boolean };
}

export interface RowPage {
  /** How many rows match the query. */
  total: number;
  from: number;
  rows: GridRow[];
}

export interface Field {
  name: string;
  value: string;
}

/** All there is to one row of a job. */
export interface RowDetail {
  index: number;
  title: string;
  status: RowStatus;
  statusWords: string;
  inputs: Field[];
  /** A file's answer is Markdown. Any other is in `answers`. */
  markdown?: string;
  answers: Field[];
  error: string;
  sources: { title: string; url?: string }[];
  searches: string[];
  files: { name: string; path: string }[];
  canRetry: boolean;
}

export interface Option {
  value: string;
  label: string;
}

/** One way in which the table could be read otherwise. */
export interface LayoutChoice {
  of: 'sheet' | 'separator' | 'header';
  value: string;
  options: Option[];
}

interface Common {
  id: string;
  title: string;
  noun: 'row' | 'file';
  columns: Column[];
}

export interface DraftView extends Common {
  state: 'draft';
  form: Form;
  /** It came with every choice made, so Submit takes the focus. */
  complete: boolean;
  /** Such as "200 rows · 5 columns". */
  size: string;
  layout: LayoutChoice[];
  oddRows: { text: string; sent: boolean }[];
  skipped?: { text: string; files: string[] };
  placeholders: string[];
  models: Option[];
  tools: { tool: ToolChoice; label: string; on: boolean; off?: string }[];
  /** What leaves the machine, and under which policy. */
  sending: string[];
  plan?: { summary: string; cost: string; budget: string; firstPrompt: string; trialRows: number; warning?: string };
  /** Why it cannot be submitted. */
  problem?: { text: string; level: 'hint' | 'error' };
  /** Why the API cannot be reached. */
  offline?: string;
  busy?: 'trying' | 'submitting';
  trial?: { rows: RowDetail[]; note: string; outdated: boolean };
}

/** What the user can decide about a job. */
export type Decision =
  'cancel' | 'retryFailed' | 'continue' | 'adoptPolicy' | 'resubmit' | 'saveAs' | 'open' | 'remove';

export interface JobView extends Common {
  state: 'running' | 'results';
  prompt: string;
  /** The model and the tools. */
  about: string;
  rows: number;
  tally: { status: RowStatus; rows: number; words: string }[];
  /** Running rows that the API has finished. */
  processed: number;
  cost: string;
  /** What it waits for. `budget` is an amount that would let it finish. */
  notice?: {
    text: string;
    level: 'info' | 'warning';
    budget?: string;
    decisions: { decision: Decision; label: string }[];
  };
  decisions: Decision[];
  /** The results file's name. */
  output?: string;
}

export type BatchView = DraftView | JobView | { state: 'gone'; text: string };

export type BatchHostMessage =
  | { type: 'view'; view: BatchView }
  /** `asked` numbers the page's questions, so that it can drop the answers that have been overtaken. */
  | { type: 'rows'; asked: number; page: RowPage }
  | { type: 'details'; asked: number; rows: RowDetail[] };

export type DraftAction =
  | { type: 'edit'; change: Partial<Form> }
  | { type: 'arrange'; change: Pick<Layout, 'sheet' | 'separator' | 'header'> }
  | { type: 'includeRow'; index: number; sent: boolean }
  | { type: 'includeOddRows'; group: number; sent: boolean }
  | { type: 'try' | 'stopTrial' | 'submit' | 'discard' | 'setApiKey' };

export type JobAction =
  { type: 'decide'; decision: Decision } | { type: 'retryRow'; index: number } | { type: 'setBudget'; typed: string };

export type BatchPageMessage =
  | { type: 'ready' }
  | { type: 'rows'; asked: number; query: Query; from: number; count: number }
  | { type: 'details'; asked: number; rows: number[] }
  | { type: 'draft'; action: DraftAction }
  | { type: 'job'; action: JobAction }
  /** What rendered Markdown sends, as it does in a chat. */
  | Extract<WebviewMessage, { type: 'openLink' | 'openFile' | 'insertCode' }>;
