import type { Fault, Standing } from '@ludus/contracts';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine } from '../terminal.ts';

/** What went wrong, and under it the bot's own line. */
export function describeFault(bot: string, { kind, turn, message, source }: Fault): string[] {
  const headline = `${bot}: ${kind} ${turn === 0 ? 'at start-up' : `on turn ${turn}`}: ${message}`;
  const place = source
    ? [`  ${source.file}:${source.line}  ${source.text.replaceAll('\t', ' ')}`]
    : [];
  return [headline, ...place].map(asLine);
}

export function firstFaults(standings: readonly Standing[], flags: PlaceFlags): string[] {
  const lines = standings.flatMap(({ bot, firstFault }) =>
    firstFault
      ? [
          ...describeFault(bot, firstFault),
          `  ${commandLine(flags, 'replay', firstFault.match, '--log')}`,
        ]
      : [],
  );
  return lines.length > 0 ? ['', 'First fault of each bot', ...lines] : [];
}
