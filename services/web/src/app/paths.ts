/** Which of an evaluation's matches to list. `result` and `fault` are about `bot`. */
export interface MatchFilter {
  readonly bot?: string | undefined;
  readonly opponent?: string | undefined;
  readonly result?: 'win' | 'draw' | 'loss' | undefined;
  /** A kind of fault, or `any`. */
  readonly fault?: string | undefined;
  /** Any bot had one. */
  readonly faults?: boolean | undefined;
  /** In a judging, one series. */
  readonly pairing?: number | undefined;
  /** `false` also lists what a comparison played and did not count. */
  readonly counted?: boolean | undefined;
}

function pathOf(steps: readonly string[], query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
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
  bots: '/bots',
  botsOf: (game: string) => pathOf(['bots'], { game }),
  bot: (game: string, name: string, version?: number) => pathOf(['bots', game], { name, version }),
  cluster: '/cluster',
  account: '/account',
  signIn: (next: string) => pathOf(['account'], { next }),
};
