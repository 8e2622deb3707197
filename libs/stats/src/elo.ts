/** The normal quantile for a two-sided 95% interval. */
export const Z_95 = 1.959963984540054;

/** Natural log-odds per Elo point. */
export const LOGITS_PER_ELO = Math.LN10 / 400;

export function expectedScore(eloLead: number): number {
  return 1 / (1 + Math.exp(-LOGITS_PER_ELO * eloLead));
}

/** The lead that this score stands for. A perfect one is held at about 1,200. */
export function eloOf(score: number): number {
  const held = Math.min(Math.max(score, 0.001), 0.999);
  return 400 * Math.log10(held / (1 - held));
}

export const NORMALIZED_ELO_UNIT = 800 / Math.LN10;

/** With its normal 95% interval. Rounding may have left the variance just below 0. */
export function withInterval(elo: number, variance: number) {
  const margin = Z_95 * Math.sqrt(Math.max(0, variance));
  return { elo, eloLow: elo - margin, eloHigh: elo + margin };
}
