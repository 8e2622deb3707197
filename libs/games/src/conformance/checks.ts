import {
  ATTRIBUTE_LIMITS,
  Timeline,
  createRandom,
  excerpt,
  isSameJson,
  keepAttributes,
  positions,
  type Game,
  type Random,
  type Seat,
} from '@ludus/match';
import type { PlayableGame } from '../game.ts';
import { throughJson, whyNotJson } from '../own/json-values.ts';
import { outcomeProblem } from '../own/returns.ts';
import type { TrialMatch } from './matches.ts';

export interface Evidence {
  readonly game: PlayableGame;
  readonly match: TrialMatch;
  readonly orderly: boolean;
  /** Some of its positions, with the last one last. */
  readonly states: readonly unknown[];
}

/** Yields what is wrong with the game, as far as one match shows. */
type Check = (evidence: Evidence) => Iterable<string | undefined>;

const HINT = 'does the game keep anything outside its state?';

function* ends({ match }: Evidence) {
  const problem = outcomeProblem(match.outcome, match.seats);
  yield problem && `outcome ${problem}`;
}

function* acceptsLegalMoves({ match, orderly }: Evidence) {
  const fault = match.replay.faults.find(({ excused }) => !excused);
  if (orderly && fault) yield `whyIllegal refused an action that was offered: ${fault.message}`;
}

function* replays({ game: { rules }, match, states }: Evidence) {
  const endings = [];
  for (const { turn, state } of positions(rules, match, throughJson(match.replay))) {
    const outcome = rules.outcome(state);
    if (outcome) endings.push({ turn, outcome });
  }
  if (!isSameJson(endings, [{ turn: match.replay.turns.length, outcome: match.outcome }]))
    yield `setup and apply gave another outcome for the same seed and actions; ${HINT}`;
  if (match.state !== undefined && !isSameJson(states.at(-1), match.state))
    yield `setup and apply gave another state for the same seed and actions; ${HINT}`;
}

function* survivesJson({ game: { rules }, match, states }: Evidence) {
  for (const state of states) {
    yield whyNotJson(state, 'state');
    for (const seat of [0, match.seats - 1]) yield whyNotJson(rules.view(state, seat), 'view');
  }
  let last;
  for (const { turn, state } of positions(rules, match, match.replay)) {
    // Parts of the state that were one object are now copies.
    if (turn < 20 || turn % 20 === 0) Object.assign(state as object, throughJson(state));
    last = state;
  }
  if (!isSameJson(last, states.at(-1)))
    yield 'apply plays on differently from a copy of the state; are two parts of it one object?';
}

function* offersLegalActions({ game: { rules }, states }: Evidence) {
  const random = createRandom(1, 0);
  for (const state of states) {
    const before = JSON.stringify(state);
    const changedBy = (name: string) =>
      JSON.stringify(state) === before ? undefined : `${name} changed the state`;
    const over = rules.outcome(state);
    yield changedBy('outcome');
    if (over) continue;
    const actors = rules.toAct(state);
    yield actors.length === 0 ? 'toAct names no seat' : changedBy('toAct');
    for (const seat of actors) {
      const listed = rules.legalActions?.(state, seat) ?? [];
      yield changedBy('legalActions');
      const actions = rules.substitute
        ? [...listed, rules.substitute(state, seat, random)]
        : listed;
      yield actions.length === 0 ? 'legalActions lists nothing' : changedBy('substitute');
      for (const action of actions) {
        const reason = rules.whyIllegal(state, seat, action);
        if (reason !== undefined)
          yield `whyIllegal refused ${excerpt(JSON.stringify(action), 100)}, which was offered: ${reason}`;
      }
      yield changedBy('whyIllegal');
      rules.view(state, seat);
      yield changedBy('view');
    }
  }
}

function flawIn(name: string, text: string): string | undefined {
  // Only a drawing that is JSON has good reason to say null.
  const flawed =
    /^\s*$|undefined|NaN|\[object|\n/.test(text) || (text.includes('null') && !/^[[{]/.test(text));
  return flawed ? `${name} gave ${JSON.stringify(excerpt(text, 100))}` : undefined;
}

function* canBeDrawn({ game, match, states }: Evidence) {
  for (const state of states) yield flawIn('drawText', game.drawText(state).join(' '));
  for (const action of match.replay.turns.flat())
    if (action !== null) yield flawIn('describeAction', game.describeAction(action));
}

function* hasPicture({ game, match }: Evidence) {
  if (!game.drawSvg) return;
  const timeline = new Timeline(game.rules, match, match.replay);
  const last = match.replay.turns.length;
  for (const turn of new Set([0, Math.min(1, last), last >> 1, last])) {
    const { state, previous } = timeline.at(turn);
    // An embedded file may hold any letters.
    const svg = game.drawSvg(state, previous).replace(/;base64,[\w+/=\s]*/g, '');
    const hole = /undefined|NaN|\[object/.exec(svg);
    if (hole) yield flawIn('drawSvg', svg.slice(Math.max(hole.index - 40, 0), hole.index + 20));
  }
}

function* keepsAttributes({ game: { rules }, match, states }: Evidence) {
  const given = rules.attributes?.(states.at(-1));
  if (!given) return;
  const kept = keepAttributes(given);
  if (JSON.stringify(kept) !== JSON.stringify(match.attributes))
    yield `attributes gave other values for the same seed and actions; ${HINT}`;
  const keptSets = [kept.match, ...(kept.seats ?? [])];
  const lost = [given.match, ...(given.seats ?? [])]
    .flatMap((set, at) =>
      Object.keys(set ?? {}).filter((key) => !Object.hasOwn(keptSets[at] ?? {}, key)),
    )
    .at(0);
  const { count, keyLength, valueLength } = ATTRIBUTE_LIMITS;
  if (lost !== undefined)
    yield `attributes gave ${JSON.stringify(excerpt(lost, 100))}, which is left out: there may be ${count} keys, each a word of up to ${keyLength} characters, with a number or one line of 1 to ${valueLength}`;
}

export const ATTRIBUTES = 'gives attributes that can be stored';
export const PICTURE = 'draws its picture as SVG that a browser can show';
export const ENDS = 'ends, whatever the bots do, with ranks that count the seats ahead';

export const CHECKS: ReadonlyMap<string, Check> = new Map<string, Check>([
  [ENDS, ends],
  ['finds no fault with legal moves', acceptsLegalMoves],
  ['replays to the same result, on the last turn and not before', replays],
  ['has states and views that survive JSON, and plays on the same from them', survivesJson],
  ['offers only legal actions, and changes nothing by being asked', offersLegalActions],
  ['can be drawn, and its actions described', canBeDrawn],
  [PICTURE, hasPicture],
  [ATTRIBUTES, keepsAttributes],
]);

/** By seat, the seats whose views change when all that it cannot see is dealt again. */
function viewsChangedByRedeal(rules: Game, state: unknown, everySeat: Seat[], random: Random) {
  const viewsOf = (position: unknown) =>
    everySeat.map((seat) => JSON.stringify(rules.view(position, seat)));
  const before = viewsOf(state);
  return everySeat.map((seat) => {
    const redealt = throughJson(state);
    rules.redeal?.(redealt, seat, random);
    const after = viewsOf(redealt);
    return everySeat.filter((viewer) => after[viewer] !== before[viewer]);
  });
}

/** A `redeal` that left a secret in place would hide its leak, so it must change all other views. */
export function secrecyProblems(rules: Game, states: readonly unknown[], seats: number): string[] {
  const random = createRandom(1, 0);
  const everySeat = [...Array(seats).keys()];
  const changes = states.map((state) => viewsChangedByRedeal(rules, state, everySeat, random));
  return everySeat.flatMap((seat) => {
    const changed = new Set(changes.flatMap((bySeat) => bySeat[seat] ?? []));
    if (changed.has(seat)) return `seat ${seat} sees what is hidden`;
    return changed.size < seats - 1 ? `for seat ${seat}, another's cards are never redealt` : [];
  });
}
