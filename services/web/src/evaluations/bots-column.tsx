import { parseBotReference, type EvaluationListing } from '@ludus/contracts';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import type { Column } from '../ui/table.tsx';
import { kindName, titleOf } from './status.tsx';

function pageOf(row: Pick<EvaluationListing, 'id' | 'kind' | 'bots' | 'game' | 'ladder'>): string {
  const { id, kind, bots, game, ladder } = row;
  if (kind === 'build') return paths.bot(game, parseBotReference(bots[0] ?? '').name);
  return ladder ? paths.ladder(ladder) : paths.evaluation(id);
}

/** Names an evaluation in a table, and leads to its page. */
export const BOTS_COLUMN: Column<EvaluationListing> = {
  head: 'Bots',
  cell: ({ id, kind, bots, game, ladder, owner }) => (
    <>
      <Link className="lead" to={pageOf({ id, kind, bots, game, ladder })}>
        <Name>{ladder ?? (titleOf(kind, bots) || id)}</Name>
      </Link>
      <div className="note">
        <Name>{[kindName(kind), game, owner && `by ${owner}`].filter(Boolean).join(' · ')}</Name>
      </div>
    </>
  ),
};
