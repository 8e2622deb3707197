import { InputError, explainIssue } from '@ludus/contracts';
import {
  cloneElement,
  createContext,
  useContext,
  useEffect,
  useId,
  useRef,
  useState,
  type InputHTMLAttributes,
  type ReactElement,
  type ReactNode,
  type SubmitEvent,
} from 'react';
import type * as z from 'zod';
import { useAction } from '../api/hooks.ts';
import { Failure } from './states.tsx';

/** What is wrong with one field of a form, by its name. */
export class FieldError extends InputError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

const Problem = createContext<FieldError | undefined>(undefined);

export function FieldProblem({ name, id }: { name: string | undefined; id?: string }) {
  const problem = useContext(Problem);
  if (!problem || problem.field !== name) return null;
  return (
    <span className="note bad" role="alert" id={id}>
      {problem.message.replace(/^[a-z]/, (letter) => letter.toUpperCase())}
    </span>
  );
}

interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly children: ReactElement<InputHTMLAttributes<HTMLElement>>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  const { name } = children.props;
  const isWrong = useContext(Problem)?.field === name && name !== undefined;
  const notes = [isWrong && `${id}-problem`, hint && `${id}-hint`].filter(Boolean).join(' ');
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, {
        id,
        'aria-describedby': notes || undefined,
        'aria-invalid': isWrong || undefined,
      })}
      <FieldProblem name={name} id={`${id}-problem`} />
      {hint && (
        <span className="note" id={`${id}-hint`}>
          {hint}
        </span>
      )}
    </div>
  );
}

/** What was typed into a form's fields, by name. An empty one is undefined. */
export class Answers {
  private readonly data: FormData;

  constructor(private readonly form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  list(name: string): string[] {
    return this.data
      .getAll(name)
      .filter((value) => typeof value === 'string')
      .filter(Boolean);
  }

  text(name: string): string | undefined {
    return this.list(name)[0];
  }

  number(name: string): number | undefined {
    return this.list(name).map(Number)[0];
  }

  /** Checks a request as the server will, and blames the field that is named as the wrong key is. */
  check<Request>(schema: z.ZodType<Request>, request: unknown): Request {
    const { success, data, error } = schema.safeParse(request, { error: explainIssue });
    if (success) return data;
    const [{ path, message } = { path: [], message: error.message }] = error.issues;
    const field = path.findLast((key) => this.form.elements.namedItem(String(key)));
    throw field === undefined ? new InputError(message) : new FieldError(String(field), message);
  }
}

/** The browser would say nothing of a field that is folded away. */
function reveal(form: HTMLFormElement, name: string): void {
  const control = form.querySelector<HTMLElement>(`[name="${CSS.escape(name)}"]`);
  control?.closest('details')?.setAttribute('open', '');
  control?.focus();
}

interface FormProps {
  readonly className?: string;
  /** It may throw an `InputError`, which is shown beside its field if it is a `FieldError`. */
  readonly onSubmit: (answers: Answers) => void;
  /** Of the action that it started. */
  readonly error: unknown;
  readonly buttons: ReactNode;
  readonly children: ReactNode;
}

export function Form({ className = '', onSubmit, error, buttons, children }: FormProps) {
  const [refusal, setRefusal] = useState<InputError>();
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    setRefusal(undefined);
    try {
      const invalid = form.querySelector<HTMLInputElement>(':is(input, select, textarea):invalid');
      if (invalid) throw new FieldError(invalid.name, invalid.validationMessage);
      onSubmit(new Answers(form));
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      setRefusal(thrown);
      if (thrown instanceof FieldError) reveal(form, thrown.field);
    }
  }
  const problem = refusal instanceof FieldError ? refusal : undefined;
  return (
    <form
      className={`stack ${className}`}
      noValidate
      onSubmit={submit}
      onChange={() => setRefusal(undefined)}
    >
      <Problem value={problem}>{children}</Problem>
      {!problem && <Failure error={refusal ?? error} />}
      {buttons && <div className="row">{buttons}</div>}
    </form>
  );
}

interface ActionButtonProps {
  readonly action: { readonly isPending: boolean; readonly mutate: () => void };
  readonly disabled?: boolean;
  readonly className?: string;
  readonly children: ReactNode;
}

/** It cannot be pressed while its action is under way, and submits no form that it stands in. */
export function ActionButton({ action, disabled = false, ...rest }: ActionButtonProps) {
  const isOff = disabled || action.isPending;
  return (
    <button
      type="button"
      className="button"
      disabled={isOff}
      onClick={() => action.mutate()}
      {...rest}
    />
  );
}

interface ConfirmProps {
  /** Of the button, such as "Delete". */
  readonly label: string;
  readonly question: string;
  /** Of the button that does nothing. */
  readonly keep?: string;
  readonly act: () => Promise<unknown>;
  readonly onDone?: () => void;
  /** What will be lost. */
  readonly children: ReactNode;
}

/** A button for what cannot be undone. It submits no form that it stands in. */
export function ConfirmButton(props: ConfirmProps) {
  const { label, question, keep = 'Keep it', act, onDone, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction(act, () => {
    dialog.current?.close();
    onDone?.();
  });
  return (
    <>
      <button type="button" className="button danger" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-label={question} onClose={action.reset}>
        <div className="stack">
          <h2>{question}</h2>
          <p className="muted">{children}</p>
          <Failure error={action.error} />
          <div className="row">
            <button type="button" className="button" onClick={() => dialog.current?.close()}>
              {keep}
            </button>
            <ActionButton action={action} className="button danger">
              {label}
            </ActionButton>
          </div>
        </div>
      </dialog>
    </>
  );
}

export const TYPING_PAUSE_MS = 200;

/** The text as it was when typing last paused. */
export function useDebounced(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
