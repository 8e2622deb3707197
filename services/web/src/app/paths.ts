import type { MatchQuery } from '@ludus/contracts';

/** Which of an evaluation's matches to list. */
export type MatchFilter = Pick<
  MatchQuery,
  'bot' | 'opponent' | 'result' | 'fault' | 'faults' | 'pairing' | 'counted' | 'where'
>;

function pathOf(steps: readonly string[], query: object = {}): string {
  const given = Object.entries(query).flatMap(
    ([key, value]: [string, string | number | boolean | string[] | undefined]) =>
      [value]
        .flat()
        .flatMap((each) => (each === undefined || each === '' ? [] : [[key, String(each)]])),
  );
  const search = new URLSearchParams(given).toString();
  return `/${steps.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
}

/** Names that users choose travel in the query, where a slash or a dot means nothing. */
export const paths = {
  evaluations: '/',
  newEvaluation: (preset: { game?: string; candidate?: string } = {}) =>
    pathOf(['evaluations', 'new'], preset),
  evaluation: (id: string) => pathOf(['evaluations', id]),
  matches: (id: string, filter?: MatchFilter) => pathOf(['evaluations', id, 'matches'], filter),
  match: (id: string, turn?: number) => pathOf(['matches', id], { turn }),
  ladders: '/ladders',
  ladder: (name: string) => pathOf(['ladders', name]),
  rules: (ladder: string) => pathOf(['ladders', ladder, 'rules']),
  bots: '/bots',
  botsOf: (game: string) => pathOf(['bots'], { game }),
  bot: (game: string, name: string, version?: number) => pathOf(['bots', game], { name, version }),
  cluster: '/cluster',
  account: '/account',
  join: '/join',
  signIn: (next: string) => pathOf(['account'], { next }),
};
