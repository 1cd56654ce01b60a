import { h } from 'preact';
import type { FormField, FormValue, ServerAnswer, ServerQuestion } from '../../../protocol';
import { Icon } from '../../controls/icon';
import { Revealed } from '../../controls/revealed';
import { hostOf } from '../../controls/web-url';
import { post } from '../../host';
import { focusComposer } from '../../state/panel';
import { CardLine } from '../card-line';

const ACCEPT = { form: 'Send answer', page: 'Open in browser', 'sign-in': 'Sign in' };

/** What an MCP server asks during a call: a form, a visit to a page, or a sign-in. */
export function ServerQuestionCard({ callId, question }: { callId: string; question: ServerQuestion }) {
  const { server, kind, message, fields, url, shared } = question;
  const title = kind === 'sign-in' ? `Sign in to ${server}` : `Question from ${server}`;
  const reply = (answer: ServerAnswer) => {
    post({ type: 'reply', callId, text: JSON.stringify(answer) });
    focusComposer();
  };
  // A webview may not submit a form, so the checks that a browser makes before that are asked for here.
  const accept = (form: HTMLFormElement | null) => {
    if (form?.reportValidity()) reply({ action: 'accept', content: valuesOf(fields, new FormData(form)) });
  };
  return (
    <div class="card asking" role="group" aria-label={title}>
      <CardLine icon={<Icon name="plug" />} title={title} meta="MCP server" open />
      <form key={JSON.stringify(question)} class="card-body" onSubmit={(event) => event.preventDefault()}>
        <p class="question-text" dir="auto">
          <Revealed text={message} />
        </p>
        {shared && <p class="caption">Another chat is calling this server too. The question may be about its call.</p>}
        {fields.map((field, index) => (
          <Field field={field} name={`field${index}`} />
        ))}
        {url !== undefined && (
          <>
            <strong>{hostOf(url)}</strong>
            <pre class="box wrapped">{url}</pre>
          </>
        )}
        <div class="actions">
          {/* The second half of a double click on Allow could land here. */}
          <button class="button primary" onClick={(event) => event.detail <= 1 && accept(event.currentTarget.form)}>
            {ACCEPT[kind]}
          </button>
          <button type="button" class="button" onClick={(event) => event.detail <= 1 && reply({ action: 'decline' })}>
            Decline
          </button>
        </div>
      </form>
    </div>
  );
}

function valuesOf(fields: FormField[], data: FormData): Record<string, FormValue> {
  const values = fields.flatMap(({ name, kind }, index): [string, FormValue][] => {
    const given = data.getAll(`field${index}`).filter((value) => typeof value === 'string');
    const [text = ''] = given;
    if (kind === 'boolean') return [[name, given.length > 0]];
    if (kind === 'choices') return [[name, given]];
    if (text === '') return [];
    return [[name, kind === 'number' || kind === 'integer' ? Number(text) : text]];
  });
  return Object.fromEntries(values);
}

function Field({ field, name }: { field: FormField; name: string }) {
  const { kind, options, required } = field;
  const label = <Revealed text={required || kind === 'boolean' ? field.label : `${field.label} (optional)`} />;
  const description = field.description && <span class="caption">{field.description}</span>;
  if (kind === 'choice' || kind === 'choices') {
    const chosen: unknown[] = [field.default].flat();
    return (
      <fieldset class="form-field">
        <legend>{label}</legend>
        {description}
        {options.map(({ value, label: text }) => (
          <label class="form-choice">
            <input
              type={kind === 'choice' ? 'radio' : 'checkbox'}
              {...{ name, value }}
              required={required && kind === 'choice'}
              defaultChecked={chosen.includes(value)}
            />
            <Revealed text={text} />
          </label>
        ))}
      </fieldset>
    );
  }
  if (kind === 'boolean') {
    return (
      <div class="form-field">
        <label class="form-choice">
          <input type="checkbox" name={name} defaultChecked={field.default === true} />
          {label}
        </label>
        {description}
      </div>
    );
  }
  const shared = { class: 'field', name, required, defaultValue: field.default?.toString() };
  const { min, max } = field;
  return (
    <label class="form-field">
      <span>{label}</span>
      {description}
      {kind === 'number' || kind === 'integer' ? (
        <input {...shared} type="number" min={min} max={max} step={kind === 'number' ? 'any' : 1} />
      ) : (
        // Preact's JSX takes one input type at a time.
        h('input', { ...shared, type: kind, dir: 'auto', minLength: min, maxLength: max })
      )}
    </label>
  );
}
