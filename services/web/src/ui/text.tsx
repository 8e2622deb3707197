import { escapeControls } from '@ludus/format';
import type { ReactNode } from 'react';

export const withMinus = (number: string) => number.replace('-', '−');

export function signed(value: number, places = 0): string {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return withMinus(value.toLocaleString('en', { ...digits, signDisplay: 'exceptZero' }));
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '–' : `${signed(low, places)} to ${signed(high, places)}`;

export const visible = (text: string) => escapeControls(text, '\n\r\t');

export const toMoment = (isoTime: string) =>
  new Date(isoTime).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

function toRecent(isoTime: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(isoTime)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : toMoment(isoTime);
}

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

/** Small print, made of sentences without their full stops. One that is `false` is left out. */
export function Notes({ notes }: { notes: readonly (string | false)[] }) {
  const sentences = notes.flatMap((note) => (note ? `${visible(note)}.` : []));
  return sentences.length > 0 && <p className="note">{sentences.join(' ')}</p>;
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
