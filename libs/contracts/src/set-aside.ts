import * as z from 'zod';

/** A sample that was left unplayed, since it took down every worker that tried it. */
export const SetAside = z.object({
  pairing: z.int(),
  sample: z.int(),
  matches: z.array(z.string()).describe('The ids that its matches will have'),
  bots: z.array(z.string()),
  seed: z.int(),
  line: z.int().optional().describe('In a list: the number of its line, from 1'),
  reason: z.string(),
});
export type SetAside = z.infer<typeof SetAside>;

export function describeSetAside({ matches, bots, seed, line, reason }: SetAside): string {
  const place = line === undefined ? `seed ${seed}` : `line ${line}`;
  return `${matches.join(' and ')} (${bots.join(' v ')}, ${place}): ${reason}`;
}
