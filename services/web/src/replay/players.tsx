import type { Match } from '@ludus/contracts';
import { describeMatchScore } from '@ludus/format';
import { seatColour } from '@ludus/games/pictures';
import { Badge, Name, visible, withMinus } from '../ui/text.tsx';
import { FAULT_TITLES, cpuTime, seatNames, type ReplayData } from './replay-data.ts';

export function Player({ match, seat }: { match: Match; seat: number }) {
  return (
    <span className="player">
      <i style={{ background: seatColour(seat) }} />
      <Name>{seatNames(match)[seat] ?? ''}</Name>
    </span>
  );
}

function Standing({ seats, rank }: { seats: Match['seats']; rank: number }) {
  // Alone, a bot has only its score, and none if it failed.
  if (seats.length === 1)
    return seats[0]?.fault ? <Badge tone="bad">failed</Badge> : <Badge>score</Badge>;
  if (seats.every((other) => other.rank === rank)) return <Badge>draw</Badge>;
  if (rank === 1) return <Badge tone="good">won</Badge>;
  return <Badge>{seats.length === 2 ? 'lost' : `rank ${rank}`}</Badge>;
}

export function Players({ match, replay }: ReplayData) {
  return (
    <ul className="card players" aria-label="Players">
      {match.seats.map(({ rank, score, fault, gaveUp, parameters = {} }, seat) => (
        <li key={seat}>
          <Player match={match} seat={seat} />
          <Standing seats={match.seats} rank={rank} />
          <strong title="Final score">
            {fault && match.seats.length === 1 ? '–' : withMinus(describeMatchScore(score))}
          </strong>
          <div className="row note">
            {fault && <Badge tone="bad">{FAULT_TITLES[fault.kind]}</Badge>}
            {gaveUp && <Badge>gave up</Badge>}
            {cpuTime(replay.cpuMicros[seat]?.reduce((sum, each) => sum + each, 0) ?? 0)} of CPU
            {Object.entries(parameters).map(([name, value]) => (
              <code key={name}>{visible(`${name}=${String(value)}`)}</code>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
