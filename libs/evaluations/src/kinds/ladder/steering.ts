import { URL_OUT_OF_REACH } from '@ludus/contracts';
import type { Steering } from '../../scheduling/kind.ts';
import { parseTally } from '../../scoring/tally.ts';
import { MAX_STRIKES, activate, contentsOf, saveMembers, setAside } from './membership.ts';
import { keepRatings, rateLadder } from './ratings.ts';
import { Roster, isIn } from './roster.ts';
import { takeTurns } from './turns.ts';

export const laddering: Steering<'ladder'> = {
  async advance(store, evaluation, { lease, matches }) {
    const roster = new Roster(evaluation);
    const { entrants, pairing } = await contentsOf(store, roster, lease);
    for (const member of entrants.map((entrant) => roster.member(entrant))) {
      member.matches += matches;
      member.playedAt = Date.now();
      member.lastTurn = roster.state.turn;
      member.strikes = 0;
      member.paceMs = Math.min(member.paceMs ?? Infinity, Math.ceil(pairing?.sampleMs ?? 0));
    }
    await roster.save(store);
    return undefined;
  },

  async summarize(store, evaluation) {
    const pairings = await store.pairings.withResults(evaluation.number);
    return rateLadder(
      evaluation,
      pairings.map((pairing) => ({ ...pairing, tally: parseTally(pairing.tally) })),
    );
  },

  openEnded: {
    supply: (store, evaluation, leases, room) =>
      takeTurns(store, new Roster(evaluation), leases, room),

    keep: (store, evaluation, summary, played) =>
      keepRatings(store, new Roster(evaluation), summary, played),

    async checked(store, evaluation, lease, [check]) {
      const roster = new Roster(evaluation);
      const member = roster.member(lease.firstSample);
      const problem = check?.problem ?? null;
      if (problem === null) activate(roster, member);
      else await setAside(store, roster, member, problem);
      await saveMembers(store, roster);
    },

    async giveUp(store, evaluation, lease, error) {
      const roster = new Roster(evaluation);
      const { entrants, matches } = await contentsOf(store, roster, lease);
      // Or a service that cannot be called would take the newcomers that it meets out of play.
      const urls = entrants.filter(
        (entrant) => evaluation.spec.entrants[entrant]?.runner === 'url',
      );
      const suspects = urls.length > 0 && error.includes(URL_OUT_OF_REACH) ? urls : entrants;
      const members = suspects.map((entrant) => roster.member(entrant));
      const untried = members.filter((member) => member.matches === 0);
      // If one of them has left, it may well have been that one.
      for (const member of members.every(isIn) ? (untried.length > 0 ? untried : members) : []) {
        member.strikes++;
        if (lease.pairing === null || member.strikes >= MAX_STRIKES)
          await setAside(store, roster, member, error);
      }
      await saveMembers(store, roster, matches);
    },
  },
};
