export function signed(value: number, places = 0): string {
  const rounded = Math.round(value * 10 ** places) / 10 ** places;
  return (rounded > 0 ? '+' : '') + (rounded + 0).toFixed(places);
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '-' : `${signed(low, places)} to ${signed(high, places)}`;
