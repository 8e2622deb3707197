export const whole = (number) => Math.round(number).toLocaleString('en');
export const percent = (share) => `${Math.round(share * 100)}%`;
export const times = (ratio) => `${ratio.toFixed(ratio < 20 ? 2 : 0)} times`;

export function verdict(met) {
  if (!met) process.exitCode = 1;
  return met ? 'met' : 'MISSED';
}

/** Prints a ratio beside its target. */
export function atLeast(what, value, target, show = percent) {
  console.log(`  ${show(value)} ${what}; target ${show(target)}: ${verdict(value >= target)}`);
}

export function atMost(what, value, target, show = percent) {
  console.log(
    `  ${show(value)} ${what}; target at most ${show(target)}: ${verdict(value <= target)}`,
  );
}
