import { createRandom, type Game, type Random, type Seat } from '@ludus/match';
import { throughJson } from '../own/json-values.ts';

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
