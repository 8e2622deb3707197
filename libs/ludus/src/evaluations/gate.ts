// A comparison as a check in CI: it fails a change only for making the bot weaker.

import {
  BUILTIN_PREFIX,
  makeBotReference,
  parseBotReference,
  resolvePace,
  type Comparison,
} from '@ludus/contracts';
import { requireBuiltin } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import { isDeepStrictEqual } from 'node:util';
import { findRegistered, isLocal, type GivenBot, type Lineup } from '../bots/given.ts';
import type { Ludus } from '../ludus.ts';
import type { GateFields, OpenOptions } from '../requests.ts';
import { comparisonDocument, type ComparisonReport } from './documents.ts';
import { checkRequest, playCompared, readCompared } from './start.ts';

export interface GateOutcome {
  readonly passed: boolean;
  /** Left out if the bot has not changed. */
  readonly report?: ComparisonReport;
  readonly cutShort?: boolean;
}

/**
 * A registered bot is pinned to its version, or the candidate's upload could become its own baseline.
 * But `NAME@previous` counts from that upload, as it does everywhere, and so has no hash yet.
 */
async function pin(ludus: Ludus, game: GameFacts, bot: GivenBot) {
  if (isLocal(bot)) return { bot, hash: bot.packed.hash };
  const { reference } = bot;
  if (reference.startsWith(BUILTIN_PREFIX))
    return { bot, hash: requireBuiltin(game, reference).hash };
  if (parseBotReference(reference).version === 'previous') return { bot, hash: undefined };
  const version = await findRegistered(await ludus.api(), game, reference);
  return { bot: { ...bot, reference: makeBotReference(version) }, hash: version.hash };
}

/** A mistyped flag or opponent must fail the commit that brings it, and not the next one that changes the bot. */
async function checkUnplayed(ludus: Ludus, fields: GateFields, lineup: Lineup): Promise<void> {
  checkRequest(ludus, fields, lineup);
  const { game, bots, referee = [] } = lineup;
  const all = bots.concat(referee);
  // Playing would register these first.
  const uploaded = all.filter(isLocal).map(({ name }) => name);
  for (const bot of all) {
    if (isLocal(bot) || bot.reference.startsWith(BUILTIN_PREFIX)) continue;
    if (!uploaded.includes(parseBotReference(bot.reference).name))
      await findRegistered(await ludus.api(), game, bot.reference);
  }
}

/** Without a verdict it passes, since a change that is hard to tell from none is small. But not if nothing was played. */
const passes = ({ verdict, matches }: Comparison) =>
  verdict === 'stronger' || (verdict === 'inconclusive' && matches > 0);

export async function gate(ludus: Ludus, fields: GateFields): Promise<GateOutcome> {
  const lineup = await readCompared(ludus, fields);
  const { game, bots } = lineup;
  const tested = [];
  for (const bot of bots.slice(0, 2)) tested.push(await pin(ludus, game, bot));
  const [candidate, baseline] = tested.map(
    ({ bot, hash }) => hash && [hash, resolvePace(bot.pace ?? {})],
  );
  if (candidate && isDeepStrictEqual(candidate, baseline)) {
    await checkUnplayed(ludus, fields, lineup);
    return { passed: true };
  }

  const pinned = [...tested.map(({ bot }) => bot), ...bots.slice(2)];
  const { report, cutShort } = await playCompared(ludus, fields, { ...lineup, bots: pinned });
  if (report.kind !== 'compare') throw new Error('the gate did not end in a comparison');
  const passed = !cutShort && passes(report.comparison);
  if (passed && report.comparison.verdict === 'inconclusive')
    ludus.warn(
      'there is no verdict, so the gate passes without having shown that the bot is as strong',
    );
  return { passed, report, cutShort };
}

export type GateResult = ReturnType<typeof gateDocument>;

export function gateDocument({ passed, report }: GateOutcome, place: OpenOptions) {
  return {
    passed,
    verdict: report?.comparison.verdict ?? ('unchanged' as const),
    matches: report?.comparison.matches ?? 0,
    comparison: report ? comparisonDocument(report, place) : null,
  };
}
