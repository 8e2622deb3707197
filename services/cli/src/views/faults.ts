import type { Fault } from '@ludus/contracts';
import { asLine } from '../terminal.ts';

/** What went wrong, and under it the bot's own line. */
export function describeFault(bot: string, { kind, turn, message, source }: Fault): string[] {
  const headline = `${bot}: ${kind} ${turn === 0 ? 'at start-up' : `on turn ${turn}`}: ${message}`;
  const place = source
    ? [`  ${source.file}:${source.line}  ${source.text.replaceAll('\t', ' ')}`]
    : [];
  return [headline, ...place].map(asLine);
}
