// Which clocks, limits and openings a game and its bots can have.

import { InputError, limitsSearch, type Conditions, type Entrant } from '@ludus/contracts';
import { takesEngines, type GameFacts } from '@ludus/games';

/** Of a game that has several protocols, a bot speaks one. */
export type Speaking = Pick<Entrant, 'name' | 'protocol'>;

export function checkPace(game: GameFacts, pace: Entrant['pace']): void {
  const { name, referee } = game.rules;
  if (limitsSearch(pace) && !takesEngines(game))
    throw new InputError(
      `--nodes and --depth are for engines, as in chess and ugi, and the bots of ${name} cannot be told them`,
    );
  if (pace?.tc && referee?.protocol === 'command')
    throw new InputError(`the referee of ${name} times the moves itself, so it takes no --tc`);
}

export function checkOpenings(game: GameFacts, { openings, book }: Conditions): void {
  const { rules, protocols, bookFormat } = game;
  if (book && !bookFormat) throw takesNoBook(game);
  if (openings && !protocols.some(({ announcesOpenings }) => announcesOpenings))
    throw new InputError(
      `--openings needs the json protocol, and the bots of ${rules.name} hear only its referee, which makes every position itself`,
    );
}

export const takesNoBook = ({ rules }: GameFacts) =>
  new InputError(`--book is for chess and ugi. In ${rules.name}, --openings N varies the start`);

/** A bot that has missed the first moves would play on from another position, and lose for that. */
export function whyDeafToOpenings(
  { protocols }: GameFacts,
  { openings }: Pick<Conditions, 'openings'>,
  { name, protocol }: Speaking,
): string | undefined {
  const able = protocols.filter((each) => each.announcesOpenings).map((each) => each.name);
  if (!openings || protocol === undefined || able.includes(protocol)) return undefined;
  return `"${name}" speaks the ${protocol} protocol, which cannot tell it of moves that were made for it. --openings needs the ${able.join(' or ')} protocol of every bot, also of a built-in one that joins in`;
}
