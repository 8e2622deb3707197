// Each says what is wrong with a value that a game's function returned, in words that follow its name.

import { excerpt, type Seat } from '@ludus/match';
import { whyNotJson } from './json-values.ts';
import { parseSvg } from './svg.ts';

const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);

const fieldOf = (value: unknown, key: string) =>
  (value as Record<string, unknown> | null | undefined)?.[key];

const isSeat = (value: unknown, seats: number): value is Seat =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < seats;

function returned(value: unknown, but: string): string {
  const flaw = value === undefined ? undefined : whyNotJson(value, 'value');
  const shown = flaw ? `what is not JSON (${flaw})` : (JSON.stringify(value) as string | undefined);
  return `returned ${excerpt(shown ?? 'undefined', 120)}, but ${but}`;
}

export function jsonProblem(value: unknown, name: string, verb = 'returned'): string | undefined {
  const flaw = whyNotJson(value, name);
  return flaw && `${verb} what is not plain JSON: ${flaw}`;
}

export function outcomeProblem(outcome: unknown, seats: number): string | undefined {
  if (!isList(outcome) || outcome.length !== seats)
    return returned(
      outcome,
      `it must return undefined, or an array with a { rank, score } for each of the ${seats} seats`,
    );
  const [ranks = [], scores = []] = ['rank', 'score'].map((key) =>
    Array.from(outcome, (result) => fieldOf(result, key)),
  );
  if (![...ranks, ...scores].every(Number.isFinite))
    return returned(outcome, 'each seat needs a rank and a score, both finite numbers');
  const ahead = (rank: unknown) => ranks.filter((other) => Number(other) < Number(rank)).length;
  return ranks.every((rank) => rank === 1 + ahead(rank))
    ? undefined
    : returned(outcome, 'a rank is 1 plus the number of seats ahead, as in 1, 1, 3');
}

export function actorsProblem(
  actors: unknown,
  seats: number,
  stopped: readonly Seat[],
): string | undefined {
  // Unlike `every`, `findIndex` looks at the holes in a list too.
  if (!isList(actors) || actors.findIndex((seat) => !isSeat(seat, seats)) >= 0)
    return returned(actors, `it must return a list of seats from 0 to ${seats - 1}`);
  if (actors.length === 0) return returned(actors, 'outcome says that the match goes on');
  if (actors.some((seat, index) => actors.indexOf(seat) < index))
    return returned(actors, 'a seat acts only once in a turn');
  const gone = stopped.find((seat) => actors.includes(seat));
  return gone === undefined
    ? undefined
    : returned(actors, `the bot in seat ${gone} has stopped, as applyFault was told`);
}

export function actionsProblem(actions: unknown): string | undefined {
  if (!isList(actions) || actions.length === 0 || actions.includes(null))
    return returned(actions, 'a seat that is to act needs a list of actions, none of them null');
  return jsonProblem(actions, 'actions');
}

export function actionProblem(action: unknown): string | undefined {
  return action === null ? returned(action, 'null is no action') : jsonProblem(action, 'action');
}

export function reasonProblem(reason: unknown): string | undefined {
  return typeof reason === 'string' || (reason ?? null) === null
    ? undefined
    : returned(reason, 'it must return a reason as text, or undefined');
}

/** An object is most likely a new state, which would otherwise be dropped without a word. */
export function announcementsProblem(value: unknown, seats: number): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const isAnnouncement = (entry: unknown) => {
    const to = fieldOf(entry, 'to');
    return to === 'all' || (isList(to) && to.every((seat) => isSeat(seat, seats)));
  };
  return isList(value) && value.every(isAnnouncement)
    ? jsonProblem(value, 'announcements')
    : returned(value, 'it must change the state in place, and return nothing or [{ to, event }]');
}

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isList(value);

export function attributesProblem(given: unknown, seats: number): string | undefined {
  if (!isRecord(given) || Object.keys(given).some((key) => key !== 'match' && key !== 'seats'))
    return returned(given, 'it must return { match, seats }, or one of the two');
  const bySeat = fieldOf(given, 'seats');
  if (bySeat !== undefined && (!isList(bySeat) || bySeat.length !== seats))
    return returned(given, `"seats" must be a list with an entry for each of the ${seats} seats`);
  const isValue = (value: unknown) => typeof value === 'string' || Number.isFinite(value);
  const isSound = (set: unknown) =>
    set === undefined || (isRecord(set) && Object.values(set).every(isValue));
  return [fieldOf(given, 'match'), ...(bySeat ?? [])].every(isSound)
    ? undefined
    : returned(given, 'attributes are an object whose values are text or finite numbers');
}

export function textProblem(text: unknown): string | undefined {
  return typeof text === 'string' ? undefined : returned(text, 'it must return text');
}

export function linesProblem(lines: unknown): string | undefined {
  return isList(lines) && lines.every((line) => typeof line === 'string')
    ? undefined
    : returned(lines, 'it must return a list of lines');
}

export function svgProblem(svg: unknown): string | undefined {
  if (typeof svg !== 'string') return returned(svg, 'it must return SVG as text');
  const parsed = parseSvg(svg);
  return 'problem' in parsed ? `returned SVG that cannot be shown: ${parsed.problem}` : undefined;
}
