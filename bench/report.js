export const whole = (number) => Math.round(number).toLocaleString('en');
export const percent = (share) => `${Math.round(share * 100)}%`;

export function verdict(met) {
  if (!met) process.exitCode = 1;
  return met ? 'met' : 'MISSED';
}
