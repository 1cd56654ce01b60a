export type FormValue = string | number | boolean | string[];

export interface FormField {
  name: string;
  label: string;
  description?: string;
  kind: 'text' | 'email' | 'url' | 'date' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices';
  required: boolean;
  default?: FormValue;
  options: { value: string; label: string }[];
  /** Bounds a number, a text's length or the number of choices. */
  min?: number;
  max?: number;
}

/** What an MCP server asks of the user during a call. */
export interface ServerQuestion {
  server: string;
  /** `page` asks the user to open `url`. */
  kind: 'form' | 'page' | 'sign-in';
  /** The server's words, except for a sign-in. */
  message: string;
  fields: FormField[];
  url?: string;
  /** Several chats are calling the server, and it has not said which call the question is about. */
  shared?: boolean;
}

export interface ServerAnswer {
  action: 'accept' | 'decline' | 'cancel';
  content?: Record<string, FormValue>;
}
