import { escapeControls } from '@ludus/format';

export function signed(value: number, places = 0): string {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString('en', { ...digits, signDisplay: 'exceptZero' }).replace('-', '−');
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '–' : `${signed(low, places)} to ${signed(high, places)}`;

export const visible = (text: string) => escapeControls(text, '\n\r\t');

export const toMoment = (isoTime: string) =>
  new Date(isoTime).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function toRecent(isoTime: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(isoTime)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : toMoment(isoTime);
}
