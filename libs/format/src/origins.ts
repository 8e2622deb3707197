import type { CompareSpec, Origin } from '@ludus/contracts';

/** Such as "3f2a9c1 on main", or "modified from 3f2a9c1 on main" for files that are not the commit's. */
export function describeCommit({ commit, branch, modified }: Origin = {}): string {
  if (commit === undefined) return '';
  return `${modified ? 'modified from ' : ''}${commit.slice(0, 7)}${branch ? ` on ${branch}` : ''}`;
}

/** Its commit and its note. Users' words are in it as they are. */
export const describeOrigin = (origin: Origin | undefined) =>
  [describeCommit(origin), origin?.note && `"${origin.note}"`].filter(Boolean).join(', ');

/** Of the candidate and the baseline, as far as the reader may know them. */
export const comparedOrigins = ({ entrants }: CompareSpec) =>
  entrants
    .slice(0, 2)
    .flatMap(({ name, origin }, index) =>
      origin
        ? { role: index === 0 ? 'Candidate' : 'Baseline', name, text: describeOrigin(origin) }
        : [],
    );
