// An evaluation has one dialect. It is named or shown by the bots, and never guessed where they may differ.

import {
  InputError,
  UNKNOWN_DIALECT,
  type Conditions,
  type Entrant,
  type Manifest,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { DIALECT, dialectsOf, givenDialect, namedDialect, type OptionValues } from '@ludus/match';
import { whyDeafToOpenings } from './paces.ts';

export type Speaker = Pick<Entrant, 'name' | 'dialect' | 'protocol' | 'pace'>;

/** Nothing if it can play any, as a bot of Ludus's own protocols can. */
function dialectOf(game: GameFacts, manifest: Manifest): string | undefined {
  const [original] = dialectsOf(game.rules.options);
  if (original === undefined || manifest.protocol !== game.protocols[0].name) return undefined;
  // An isolate is sent the original's lines under any rules, unless it speaks another dialect.
  if (manifest.runner === 'isolate' && (manifest.dialect ?? original) === original)
    return undefined;
  return manifest.dialect ?? UNKNOWN_DIALECT;
}

/** With what limits the matches that it can play. */
export function speakerOf(game: GameFacts, name: string, manifest: Manifest): Speaker {
  const { protocol } = manifest;
  const dialect = dialectOf(game, manifest);
  const isDeaf = !game.protocols.find((each) => each.name === protocol)?.announcesOpenings;
  return { name, ...(dialect && { dialect }), ...(isDeaf && { protocol }) };
}

const isKnown = ({ dialect }: Speaker) => dialect !== undefined && dialect !== UNKNOWN_DIALECT;

const ifMisread = (name: string, dialect: string) =>
  `If "${name}" does speak ${dialect}, put "dialect: ${dialect}" in its bot.yaml`;

/** The one that these parsed options are played in, if the game has dialects. */
export const dialectIn = ({ rules }: GameFacts, options: OptionValues) =>
  namedDialect(rules.options, options) ?? dialectsOf(rules.options)[0];

export function whyMisfit(
  game: GameFacts,
  conditions: Pick<Conditions, 'options' | 'openings'>,
  bot: Speaker,
): string | undefined {
  const played = dialectIn(game, conditions.options);
  if (played === undefined || !isKnown(bot) || bot.dialect === played)
    return whyDeafToOpenings(game, conditions, bot);
  return `"${bot.name}" is written for the dialect ${bot.dialect ?? ''}, and these matches are played in ${played}. ${ifMisread(bot.name, played)}`;
}

export function refuseMisfits(
  game: GameFacts,
  conditions: Pick<Conditions, 'options' | 'openings'>,
  bots: readonly Speaker[],
): void {
  for (const bot of bots) {
    const problem = whyMisfit(game, conditions, bot);
    if (problem) throw new InputError(problem);
  }
}

/** The given options, with the dialect that the bots show if those name none. */
export function withDialect(
  { rules }: GameFacts,
  given: OptionValues,
  bots: readonly Speaker[],
  ifMixed = 'play them apart',
): OptionValues {
  const { name, dialect } = bots.find(isKnown) ?? {};
  if (name === undefined || dialect === undefined || givenDialect(given) !== null) return given;
  const rival = bots.find((bot) => isKnown(bot) && bot.dialect !== dialect);
  if (rival) {
    throw new InputError(
      `"${name}" is written for the dialect ${dialect} and "${rival.name}" for ${rival.dialect ?? ''}. Their rules differ, so ${ifMixed}. ${ifMisread(rival.name, dialect)}`,
    );
  }
  const unknown = bots.find((bot) => bot.dialect === UNKNOWN_DIALECT);
  if (unknown && dialect !== dialectsOf(rules.options)[0]) {
    throw new InputError(
      `"${name}" is written for the dialect ${dialect}, and the files of "${unknown.name}" do not show which it speaks. If it is the same, set the option: --set ${DIALECT}=${dialect}`,
    );
  }
  return { ...given, [DIALECT]: dialect };
}
