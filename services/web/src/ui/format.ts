export const count = (number: number) => number.toLocaleString('en');
export const counted = (number: number, one: string, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;
export const percent = (share: number, places = 1) => `${(100 * share).toFixed(places)}%`;

export function signed(value: number, places = 0): string {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString('en', { ...digits, signDisplay: 'exceptZero' }).replace('-', '−');
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '–' : `${signed(low, places)} to ${signed(high, places)}`;

/** Control characters, and those that turn the direction of text, are shown as their codes. */
export const visible = (text: string) =>
  text.replace(
    /[^\P{Cc}\n\r\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const toMoment = (isoTime: string) =>
  new Date(isoTime).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function toRecent(isoTime: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(isoTime)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : toMoment(isoTime);
}
