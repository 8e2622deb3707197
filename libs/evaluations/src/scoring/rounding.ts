import type { Advantage } from '@ludus/stats';

/** Adding 0 turns -0 into 0. */
export const round = (value: number, places: number) =>
  Math.round(value * 10 ** places) / 10 ** places + 0;

export function rounded<Figures extends Advantage>(figures: Figures): Figures {
  const { elo, eloLow, eloHigh } = figures;
  return { ...figures, elo: round(elo, 2), eloLow: round(eloLow, 2), eloHigh: round(eloHigh, 2) };
}
