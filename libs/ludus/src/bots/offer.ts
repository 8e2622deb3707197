// What `ludus serve-bot` puts behind its port.

import { InputError } from '@ludus/contracts';
import { NO_JSON_TURNS, urlProtocolsOf, type Serving } from '@ludus/games';
import { JSON_PROTOCOLS, jsonHttpProtocol } from '@ludus/match';
import { findGame, type GivenGame } from '../games/games.ts';
import { withInputs } from '../games/inputs.ts';
import type { Ludus } from '../ludus.ts';
import { consultBot, type Advice } from './consulting.ts';
import { ServedSeats, parseTurnRequest, type TurnReply, type TurnRequest } from './served-seats.ts';
import { startBot, type TrialFields } from './trials.ts';

/** A full Hive board takes about 1 KB. */
const MAX_POSITION_KB = 64;
/** A turn may hold a whole case or map. */
const MAX_TURN_KB = 16 * 1024;

export interface OfferedBot {
  readonly serving: Pick<Serving, 'parseRequest'>;
  readonly consult: (position: unknown) => Promise<Advice | TurnReply>;
  readonly maxBodyKb: number;
  /** Of an API in which a bot lives from one request to the next. */
  readonly sessions?: Pick<ServedSeats, 'end' | 'close'>;
}

async function offerTurns(ludus: Ludus, given: GivenGame, fields: TrialFields) {
  if ((fields.openings ?? fields.book ?? fields.tc ?? fields.referee) !== undefined)
    throw new InputError('openings and clocks are for the caller of a served bot to choose');
  const game = await withInputs(ludus, given, fields);
  const { arena, conditions, bot, seed } = await startBot(ludus, game, fields);
  const { name, hash, manifest } = bot;
  if (!JSON_PROTOCOLS.some((each) => each.name === manifest.protocol))
    throw new InputError(
      `"${name}" speaks ${manifest.protocol}, which needs more of a match than a json-http turn holds. Only a bot that speaks json can be served in this way`,
    );
  const sessions = new ServedSeats(arena, { hash, conditions, seed });
  return {
    name,
    serving: { parseRequest: parseTurnRequest },
    consult: (request: unknown) => sessions.ask(request as TurnRequest),
    maxBodyKb: MAX_TURN_KB,
    sessions,
  };
}

/** `api` is by default the protocol that a bot behind a URL speaks in this game. */
export async function offerBot(
  ludus: Ludus,
  fields: TrialFields & { readonly api?: string },
): Promise<OfferedBot & { readonly name: string }> {
  const game = await findGame(ludus, fields.game);
  const apis = urlProtocolsOf(game);
  const { api = apis[0] } = fields;
  if (api === undefined || apis.length === 0)
    throw new InputError(
      `${game.rules.name} has no HTTP API to offer a bot through: ${NO_JSON_TURNS}`,
    );
  if (!apis.includes(api))
    throw new InputError(`--api must be ${apis.join(' or ')} in ${game.rules.name}`);
  if (api === jsonHttpProtocol.name) return offerTurns(ludus, game, fields);
  return { ...(await consultBot(ludus, game, fields)), maxBodyKb: MAX_POSITION_KB };
}
