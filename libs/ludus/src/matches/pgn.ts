// Stored matches of chess, as games in PGN.

import {
  InputError,
  conditionsOf,
  makeTimeControl,
  paceOf,
  requireSeed,
  type Evaluation,
  type LudusApi,
  type Match,
} from '@ludus/contracts';
import { makePgn, pgnOfMatch, pgnResult } from '@ludus/games';
import { findReplay } from './replays.ts';

function clockTags({ spec }: Evaluation, { seats }: Match) {
  const [white, black] = seats.map(({ bot }) => {
    const { tc } = paceOf(spec.conditions, spec.entrants.find(({ name }) => name === bot)?.pace);
    return tc ? makeTimeControl(tc) : '-';
  });
  return white === black
    ? { TimeControl: white }
    : { WhiteTimeControl: white, BlackTimeControl: black };
}

/** One whose replay was removed to save space has its tags and its result, which is enough to rate it. */
export function pgnWriter(api: LudusApi, evaluation: Evaluation) {
  const { id, spec, createdAt } = evaluation;
  const { game, gameHash, book } = spec.conditions;
  if (game !== 'chess' || gameHash !== undefined)
    throw new InputError(`--pgn is for the bundled game chess, and this is ${game}`);
  return async (listed: Match): Promise<{ pgn: string; hasMoves: boolean }> => {
    const [white, black] = listed.seats;
    const result = pgnResult(white?.rank === black?.rank ? undefined : Number(black?.rank === 1));
    const tags = {
      Event: `Ludus ${id}`,
      Site: '?',
      Date: createdAt.slice(0, 10).replaceAll('-', '.'),
      Round: String(listed.sample + 1),
      White: white?.bot,
      Black: black?.bot,
      Result: result,
      Match: listed.id,
      ...clockTags(evaluation, listed),
    };
    const seed = requireSeed(listed, spec);
    const replay = await findReplay(api, listed.id);
    if (!replay)
      return { pgn: makePgn(tags, ['{The moves are not kept}', result]), hasMoves: false };
    // Only a match that is asked for by its id has its own options.
    const match = (book ?? spec.kind === 'list') ? await api.getMatch(listed.id) : listed;
    const { options } = conditionsOf(spec, match.pairing, match.options);
    return { pgn: pgnOfMatch(tags, { options, seed }, replay), hasMoves: true };
  };
}
