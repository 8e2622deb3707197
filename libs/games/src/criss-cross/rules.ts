import { randomBelow, type Game, type Json, type Random, type Seat } from '@ludus/match';
import { GROUPS, INDEX_OF, TEAMS, deal, joinsEdges, type Team, type Tile } from './board.ts';

export const GOLD = 128;
const MAX_ROUNDS = 5;
const ROUNDS_TO_WIN = 3;
const MAX_TURNS = 41;
const MAX_UNSOLD_TURNS = 7;
const BOTH_SEATS = [0, 1] as const;

export type Action = 'pass' | Readonly<{ gold: number; tile: string | null }>;
export type Options = Readonly<Record<string, never>>;

/** A pass has neither gold nor a tile, and both flags. */
export interface Bid {
  readonly gold: number | null;
  readonly tile: string | null;
  readonly invalidBid: boolean;
  readonly invalidTile: boolean;
  won: boolean;
}

/** Both are by seat. The gold is what was left after the payment. */
export interface TurnRecord {
  readonly bids: readonly [Bid, Bid];
  readonly gold: readonly [number, number];
}

interface Round {
  readonly number: number;
  readonly tiles: readonly Tile[];
  readonly turns: TurnRecord[];
  gold: readonly [number, number];
  unsoldTurns: number;
}

export interface State {
  round: Round;
  /** Of each finished round; null for a drawn one. */
  readonly winners: (Seat | null)[];
  /** The seat that takes the first tie. It is the game's only secret. */
  coin: Seat;
  ties: number;
  readonly switchedOff: [boolean, boolean];
}

export interface View {
  readonly team: Team;
  readonly round: number;
  readonly gold: number;
  readonly opponentGold: number;
  readonly group: string;
  /** The ids of the group's free tiles. */
  readonly offered: readonly string[];
  readonly tiles: readonly Tile[];
  readonly turns: readonly TurnRecord[];
}

const ofSeat = <Value>(pair: readonly [Value, Value], seat: Seat) => pair[seat === 0 ? 0 : 1];

export const groupOnOffer = ({ turns }: Round) => GROUPS.charAt(turns.length % GROUPS.length);

export function roundsWon({ winners }: State, seat: Seat): number {
  let won = 0;
  for (const winner of winners) if (winner === seat) won++;
  return won;
}

function newRound(number: number, random: Random): Round {
  return { number, tiles: deal(random), turns: [], gold: [GOLD, GOLD], unsoldTurns: 0 };
}

function offeredIn(round: Round): string[] {
  const letter = groupOnOffer(round);
  const ids = [];
  for (const tile of round.tiles)
    if (tile.group === letter && tile.owner === null) ids.push(tile.id);
  return ids;
}

const tileCalled = ({ tiles }: Round, id: string | null) =>
  id === null ? undefined : tiles[INDEX_OF.get(id) ?? -1];

function bidOf(round: Round, seat: Seat, action: Action | null | undefined): Bid {
  if (!action || action === 'pass')
    return { gold: null, tile: null, invalidBid: true, invalidTile: true, won: false };
  // Adding 0 turns -0, which JSON would lose, into 0.
  const gold = Math.round(action.gold) + 0;
  const tile = tileCalled(round, action.tile);
  return {
    gold,
    tile: action.tile,
    invalidBid: gold < 1 || gold > ofSeat(round.gold, seat),
    invalidTile: tile?.owner !== null || tile.group !== groupOnOffer(round),
    won: false,
  };
}

const worthOf = ({ gold, invalidBid, invalidTile }: Bid) =>
  invalidBid || invalidTile ? 0 : (gold ?? 0);

function buyerOf(state: State, bids: TurnRecord['bids']): Seat | null {
  const lead = worthOf(bids[0]) - worthOf(bids[1]);
  if (lead !== 0) return lead > 0 ? 0 : 1;
  return worthOf(bids[0]) === 0 ? null : (state.coin + state.ties++) % 2;
}

/** Says whether the purchase wins the round. */
function sell(round: Round, buyer: Seat, bid: Bid): boolean {
  const tile = tileCalled(round, bid.tile);
  if (!tile) throw new Error('a bid without a tile has won');
  const [first, second] = round.gold;
  round.gold = buyer === 0 ? [first - worthOf(bid), second] : [first, second - worthOf(bid)];
  bid.won = true;
  tile.owner = ofSeat(TEAMS, buyer);
  return joinsEdges(round.tiles, tile);
}

function isOver(state: State): boolean {
  return (
    state.winners.length === MAX_ROUNDS ||
    Math.max(roundsWon(state, 0), roundsWon(state, 1)) === ROUNDS_TO_WIN ||
    // Every round that is left would be drawn.
    (state.switchedOff[0] && state.switchedOff[1])
  );
}

function whyMalformed(action: Json): string | undefined {
  if (action === 'pass') return undefined;
  if (typeof action !== 'object' || action === null || Array.isArray(action))
    return 'an action is "pass", or a bid such as {"gold": 5, "tile": "3.0"}';
  const { gold, tile } = action as Readonly<Record<string, Json>>;
  if (typeof gold !== 'number' || !Number.isFinite(gold) || gold < 0)
    return 'a bid needs "gold", a number from 0 up';
  if (tile !== null && !INDEX_OF.has(tile))
    return 'a bid needs "tile", an id from "0.0" to "6.6" as a string';
  return Object.keys(action).length > 2 ? 'a bid has only "gold" and "tile"' : undefined;
}

export const rules: Game<State, Action, Options, View, never> & { sides: typeof TEAMS } = {
  name: 'criss-cross',
  summary: 'Two teams buy tiles in sealed-bid auctions, and race to join opposite edges',
  rulesVersion: 1,
  seats: { min: 2, max: 2 },
  sides: TEAMS,
  options: {},
  defaults: { moveMs: 1000, memoryMb: 128, onIllegal: 'forfeit' },

  setup: (_seats, _options, random) => ({
    coin: randomBelow(random, 2),
    ties: 0,
    round: newRound(0, random),
    winners: [],
    switchedOff: [false, false],
  }),

  toAct: ({ switchedOff }) =>
    switchedOff.includes(true) ? BOTH_SEATS.filter((seat) => !switchedOff[seat]) : BOTH_SEATS,

  view: ({ round }, seat) => ({
    team: ofSeat(TEAMS, seat),
    round: round.number,
    gold: ofSeat(round.gold, seat),
    opponentGold: ofSeat(round.gold, 1 - seat),
    group: groupOnOffer(round),
    offered: offeredIn(round),
    tiles: round.tiles,
    turns: round.turns,
  }),

  // An overbid, or a bid for a tile that is not on offer, is dropped at no cost, and so is legal.
  whyIllegal: (_state, _seat, action) => whyMalformed(action),

  /** A pass, and the bids that would not be dropped. */
  legalActions({ round }, seat) {
    const amounts = Array.from({ length: ofSeat(round.gold, seat) }, (_, index) => index + 1);
    const offered = offeredIn(round);
    return ['pass', ...amounts.flatMap((gold) => offered.map((tile) => ({ gold, tile })))];
  },

  substitute: () => 'pass',

  apply(state, turn, random) {
    const { round } = state;
    const bids = [bidOf(round, 0, turn[0]), bidOf(round, 1, turn[1])] as const;
    const buyer = buyerOf(state, bids);
    const joined = buyer !== null && sell(round, buyer, ofSeat(bids, buyer));
    round.unsoldTurns = buyer === null ? round.unsoldTurns + 1 : 0;
    round.turns.push({ bids, gold: round.gold });
    if (joined || round.unsoldTurns === MAX_UNSOLD_TURNS || round.turns.length === MAX_TURNS) {
      state.winners.push(joined ? buyer : null);
      if (!isOver(state)) state.round = newRound(round.number + 1, random);
    }
    return [];
  },

  applyFault(state, seat) {
    state.switchedOff[seat] = true;
    return [];
  },

  outcome(state) {
    if (!isOver(state)) return undefined;
    const [first, second] = [roundsWon(state, 0), roundsWon(state, 1)];
    return [
      { rank: first < second ? 2 : 1, score: first },
      { rank: second < first ? 2 : 1, score: second },
    ];
  },
};
