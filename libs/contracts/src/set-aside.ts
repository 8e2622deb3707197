import * as z from 'zod';

/** A sample that was left unplayed, since it took down every worker that tried it. */
export const SetAside = z.object({
  pairing: z.int(),
  sample: z.int(),
  matches: z.array(z.string()).describe('The ids that its matches will have'),
  bots: z.array(z.string()),
  seed: z.int().nullable().describe("Null for all but the evaluation's owner and admins"),
  line: z.int().optional().describe('In a list: the number of its line, from 1'),
  reason: z.string(),
});
export type SetAside = z.infer<typeof SetAside>;

export function describePlace({ sample, seed, line }: SetAside): string {
  if (line !== undefined) return `line ${line}`;
  return seed === null ? `sample ${sample}` : `seed ${seed}`;
}

export function describeSetAside(entry: SetAside): string {
  const { matches, bots, reason } = entry;
  return `${matches.join(' and ')} (${bots.join(' v ')}, ${describePlace(entry)}): ${reason}`;
}
