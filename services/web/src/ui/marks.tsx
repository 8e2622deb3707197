import type { ReactNode } from 'react';
import { toMoment, toRecent, visible } from './format.ts';

export type Tone = 'accent' | 'good' | 'bad' | 'warn' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Notice({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </div>
  );
}

/** A name that a user chose: cut short if it is long, and unable to turn the text around it. */
export function Name({ children }: { children: string }) {
  return (
    <span className="name" title={children}>
      {visible(children)}
    </span>
  );
}

/** The member whose bot or evaluation it is, where the server has told the reader. */
export function Owner({ name }: { name: string | undefined }) {
  if (name === undefined) return null;
  return (
    <span className="note owner">
      <Name>{`by ${name}`}</Name>
    </span>
  );
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={toMoment(at)}>
      {toRecent(at)}
    </time>
  );
}
