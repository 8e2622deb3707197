import type { Protocol, Reading } from '@ludus/match';
import { adapter } from './adapter.ts';
import { INDEX_OF, findId } from './board.ts';
import type { Action, Bid, Options, TurnRecord, View } from './rules.ts';

const NO_TILE = INDEX_OF.size;
const LARGE_BID = 255;
/** JSON has no Infinity, which is only an overbid. */
const INFINITE_BID = Number.MAX_VALUE;

const flagsOf = ({ gold, invalidBid, invalidTile, won }: Bid) =>
  gold === null ? 8 : Number(invalidBid) + 2 * Number(invalidTile) + 4 * Number(won);
const indexOf = ({ tile }: Bid) => INDEX_OF.get(tile) ?? NO_TILE;
const amountOf = ({ gold }: Bid) => Math.min(gold ?? 0, LARGE_BID);

/** As the adapter describes it. */
function makeTurn({ bids, gold }: TurnRecord): string {
  const [first, second] = bids;
  // prettier-ignore
  const text = String.fromCharCode(
    gold[0], flagsOf(first), indexOf(first), amountOf(first),
    gold[1], flagsOf(second), indexOf(second), amountOf(second),
  );
  if (amountOf(first) < LARGE_BID && amountOf(second) < LARGE_BID) return text;
  return text + JSON.stringify(bids.map((bid) => (bid.gold === INFINITE_BID ? null : bid.gold)));
}

function read(reply: string): Reading<Action> {
  if (reply === 'pass') return { action: reply };
  const space = reply.indexOf(' ');
  const gold = space > 0 ? Number(reply.slice(0, space)) : NaN;
  if (Number.isNaN(gold)) return { unreadable: `makeBid() returned ${reply.replace(/^!/, '')}` };
  const tile = findId(reply.slice(space + 1)) ?? null;
  // Adding 0 turns -0, which JSON would change, into 0.
  return { action: { gold: Math.min(gold, INFINITE_BID) + 0, tile } };
}

export const protocol: Protocol<View, Action, Options, never> = {
  name: 'codecombat',
  summary: "CodeCombat's JavaScript API: the file is the body of makeBid(tileGroupLetter)",
  transport: {
    kind: 'function',
    adapter,
    entryPoints: ['makeBid'],
    bodyParameters: ['tileGroupLetter'],
  },

  // A bot is asked on every turn until it is switched off, so only the last turn is news to it.
  converse: () => ({
    open: ({ team }) => [
      { text: team, reply: 'none' },
      { text: '', reply: 'none' },
    ],
    prompt({ tiles, turns }) {
      const last = turns.at(-1);
      return {
        text: last ? makeTurn(last) : tiles.map(({ group }) => group).join(''),
        reply: 'one',
      };
    },
    read,
  }),
};
