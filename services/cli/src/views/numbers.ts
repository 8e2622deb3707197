/** Adding 0 keeps what rounds to nothing from printing as -0. */
export const fixed = (value: number, places: number) =>
  (Math.round(value * 10 ** places) / 10 ** places + 0).toFixed(places);

export function signed(value: number, places = 0): string {
  const text = fixed(value, places);
  return Number(text) > 0 ? `+${text}` : text;
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '-' : `${signed(low, places)} to ${signed(high, places)}`;
