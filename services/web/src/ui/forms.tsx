import {
  cloneElement,
  useId,
  useRef,
  type ReactElement,
  type ReactNode,
  type SubmitEvent,
} from 'react';
import { useAction } from '../api/hooks.ts';
import { Failure } from './states.tsx';

interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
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
  constructor(private readonly data: FormData) {}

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
}

/** A form's `onSubmit`. */
export const submitting =
  (submit: (answers: Answers) => void) => (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    submit(new Answers(new FormData(event.currentTarget)));
  };

interface ConfirmProps {
  /** Of the button, such as "Delete". */
  readonly label: string;
  readonly question: string;
  readonly act: () => Promise<unknown>;
  readonly onDone?: () => void;
  /** What will be lost. */
  readonly children: ReactNode;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ label, question, act, onDone, children }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction(act, () => {
    dialog.current?.close();
    onDone?.();
  });
  return (
    <>
      <button className="button danger" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-label={question} onClose={action.reset}>
        <div className="stack">
          <h2>{question}</h2>
          <p className="muted">{children}</p>
          <Failure error={action.error} />
          <div className="row">
            <button className="button" onClick={() => dialog.current?.close()}>
              Keep it
            </button>
            <button
              className="button danger"
              disabled={action.isPending}
              onClick={() => action.mutate()}
            >
              {label}
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}
