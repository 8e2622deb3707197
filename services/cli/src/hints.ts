import type { PlaceFlags } from './flags.ts';
import { shellWord } from './terminal.ts';

/** A command to suggest, which looks in the same place as the one that is running. */
export function commandLine({ server, data }: PlaceFlags, ...words: string[]): string {
  const place = server ? ['--server', server] : data ? ['--data', data] : [];
  return ['ludus', ...words, ...place].map(shellWord).join(' ');
}
