import type { Ladder, LadderRecord } from '@ludus/contracts';
import { percent, scoreOf } from '@ludus/format';
import { useMemo } from 'react';
import { useSearchParams } from 'wouter';
import { api } from '../api/client.ts';
import { MatchCount } from '../evaluations/standings.tsx';
import { visible } from '../ui/format.ts';
import { Name } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';
import { Fetched } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { HistoryChart } from './history-chart.tsx';
import { BotLink, RESULTS } from './leaderboard.tsx';
import { useDetail } from './live.ts';

/** More lines could not be told apart. */
const LEADERS = 8;

type Meeting = LadderRecord['opponents'][number];

function Opponents({ ladder, name }: { ladder: Ladder; name: string }) {
  const record = useDetail(ladder, ['record', name], () => api().ladders.record(ladder.name, name));
  const known = new Map(ladder.bots.map((bot) => [bot.bot, bot]));
  const columnsOf = ({ bot }: LadderRecord) => [
    {
      head: `${visible(bot)} against`,
      className: 'lead',
      cell({ opponent }: Meeting) {
        const other = known.get(opponent);
        return other ? <BotLink ladder={ladder} bot={other} /> : <Name>{opponent}</Name>;
      },
    },
    {
      head: 'Score',
      className: 'number',
      cell: (meeting: Meeting) => percent(scoreOf(meeting)),
    },
    ...RESULTS.map(([head, key, result]) => ({
      head,
      className: 'number',
      cell: ({ opponent, [key]: times }: Meeting) => (
        <MatchCount id={ladder.evaluation} times={times} filter={{ bot, opponent, result }} />
      ),
    })),
  ];
  return (
    <Fetched query={record}>
      {(own) =>
        own.opponents.length > 0 && (
          <Table
            label="Record against each opponent"
            columns={columnsOf(own)}
            rows={own.opponents}
            keyOf={({ opponent }) => opponent}
          />
        )
      }
    </Fetched>
  );
}

/** Of the leaders, or of every version of one bot, with its record. The choice is part of the address. */
export function HistoryCard({ ladder }: { ladder: Ladder }) {
  const [search, setSearch] = useSearchParams();
  const rated = ladder.bots.filter(({ standing }) => standing);
  const choices = [...new Set(rated.map(({ name }) => name))].sort();
  const bot = choices.find((name) => name === search.get('bot'));
  const history = useDetail(ladder, ['history', bot], () =>
    api().ladders.history(ladder.name, bot === undefined ? { top: LEADERS } : { bot }),
  );
  // Not by rank, or the lines would swap colours as they cross. Nor anew at each poll, which redraws.
  const versions = JSON.stringify(
    rated.map((each) => [each.bot, bot === undefined ? each.name : each.bot]).sort(),
  );
  const names = useMemo(() => new Map(JSON.parse(versions) as [string, string][]), [versions]);
  const choice = (
    <select
      className="history-choice"
      aria-label="Whose history"
      value={bot ?? ''}
      onChange={({ target: { value } }) =>
        setSearch(value ? { bot: value } : {}, { replace: true })
      }
    >
      <option value="">
        {choices.length > LEADERS ? `The best ${LEADERS}` : 'All active bots'}
      </option>
      {choices.map((name) => (
        <option key={name} value={name}>
          {visible(name)}
        </option>
      ))}
    </select>
  );
  return (
    <Card title="Rating history" aside={choice}>
      <Fetched query={history}>
        {(past) =>
          past.points.length === 0 ? (
            <p className="note">There is no rating to show.</p>
          ) : (
            <HistoryChart history={past} names={names} withIntervals={bot !== undefined} />
          )
        }
      </Fetched>
      {bot !== undefined && <Opponents ladder={ladder} name={bot} />}
    </Card>
  );
}
