import {
  BUILTIN_PREFIX,
  isAnonymous,
  isCurrentBot,
  parseBotReference,
  type Activity,
  type Ladder,
  type LadderBot,
} from '@ludus/contracts';
import {
  TABLE_NOTE,
  counted,
  describeAdvantage,
  describeGameFailures,
  hasRelative,
  ladderScoreNotes,
} from '@ludus/format';
import { useState } from 'react';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useToggle } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import {
  StandingsNotes,
  faultColumns,
  matchCount,
  ratingColumns,
  resultColumns,
  scoreColumns,
} from '../evaluations/standings.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Empty, Failure } from '../ui/states.tsx';
import { Table, numberColumn, type Column } from '../ui/table.tsx';
import { Name, Notes, Owner, interval, signed, visible, type Tone } from '../ui/text.tsx';

const NO_RESULTS = { wins: 0, draws: 0, losses: 0 };

const isBuiltin = ({ registered }: LadderBot) => registered.startsWith(BUILTIN_PREFIX);
const canRetire = ({ membership }: LadderBot) =>
  ['active', 'joining', 'aside'].includes(membership);

/** A built-in or deleted bot has no page, so it leads to its matches. */
export function BotLink({ ladder, bot }: { ladder: Ladder; bot: LadderBot }) {
  const to =
    isBuiltin(bot) || isAnonymous(bot.registered)
      ? paths.matches(ladder.evaluation, { bot: bot.bot })
      : paths.bot(ladder.game, parseBotReference(bot.registered).name);
  return (
    <Link to={to}>
      <Name>{bot.bot}</Name>
    </Link>
  );
}

const ACTIVITY_TONES: Record<Activity, Tone> = {
  building: 'accent',
  playing: 'accent',
  queued: 'plain',
  settled: 'good',
  spent: 'good',
  'no-opponent': 'warn',
  'no-worker': 'warn',
  paused: 'warn',
  out: 'plain',
};

/** Why a bot is or is not playing. */
function BotActivity({ bot: { activity, membership, reason } }: { bot: LadderBot }) {
  const tone = membership === 'aside' ? 'bad' : ACTIVITY_TONES[activity];
  return (
    <span className="line dotted activity" data-tone={tone}>
      {visible(reason)}
    </span>
  );
}

/** After the deadline only an admin is offered this, who may so undo a disqualification. */
async function retireOrRejoin({ name: ladder, closed }: Ladder, bot: LadderBot) {
  if (canRetire(bot)) return api().ladders.retire(ladder, { bots: [bot.bot] });
  const { registered, name, parameters } = bot;
  const wanted = { bot: registered, name: name === registered ? undefined : name, parameters };
  return api().ladders.join(ladder, { bots: [wanted], late: closed });
}

function scoresOf({ bots }: Ladder): Column<LadderBot>[] {
  const [relative, ...rest] = scoreColumns(bots, ({ standing }) => standing);
  const cell: Column<LadderBot>['cell'] = (bot, index) =>
    hasRelative(bot) ? relative?.cell(bot, index) : '–';
  return relative ? [{ ...relative, cell }, ...rest] : rest;
}

function figuresOf(ladder: Ladder): (Column<LadderBot> | false)[] {
  const { evaluation: id, bots } = ladder;
  const isForOne = ladder.seats === 1;
  const unit = bots.find(({ standing }) => standing?.winnings)?.standing?.winnings?.standard.unit;
  return [
    { head: '#', className: 'muted rank', cell: ({ rank }) => rank },
    {
      head: 'Bot',
      className: 'lead',
      cell: (bot) => (
        <>
          <BotLink ladder={ladder} bot={bot} />
          <Owner name={bot.owner} />
        </>
      ),
    },
    ...(isForOne ? scoresOf(ladder) : ratingColumns(({ standing }: LadderBot) => standing)),
    unit !== undefined && {
      head: unit,
      className: 'number',
      cell: ({ standing }) => {
        const winnings = standing?.winnings?.standard;
        const title = winnings && `95% interval: ${interval(winnings.low, winnings.high)}`;
        return <span title={title}>{winnings ? signed(winnings.mean) : '–'}</span>;
      },
    },
    numberColumn('Matches', ({ bot, matches }) => matchCount(id, matches, 'matches', { bot })),
    ...(isForOne
      ? []
      : resultColumns(({ bot, standing }: LadderBot) => ({
          ...(standing ?? NO_RESULTS),
          id,
          bot,
        }))),
    ...faultColumns(id, bots, ({ standing }) => standing),
    { head: 'Now', className: 'now', cell: (bot) => <BotActivity bot={bot} /> },
  ];
}

/** Bots without a rating stand apart only where there are several groups. */
function sectionsOf(bots: readonly LadderBot[]): { title?: string; rows: readonly LadderBot[] }[] {
  const groups = [...new Set(bots.map(({ standing }) => standing?.group))];
  if (groups.filter((group) => group !== undefined).length < 2) return [{ rows: bots }];
  return groups.map((group, index) => ({
    title: group === undefined ? 'Not rated' : `Group ${index + 1}`,
    rows: bots.filter(({ standing }) => standing?.group === group),
  }));
}

export function Leaderboard({ ladder }: { ladder: Ladder }) {
  const [showsAll, setShowsAll] = useState(false);
  const change = useToggle((bot: LadderBot) => retireOrRejoin(ladder, bot));
  const { ownsBot, isAdmin } = useCaller();
  const mayChange = ({ registered }: LadderBot) =>
    isAdmin || (!ladder.closed && ownsBot(ladder.game, parseBotReference(registered).name));
  const current = ladder.bots.filter((bot) => isCurrentBot(bot, ladder.bots));
  const shown = showsAll ? ladder.bots : current;
  const gone = ladder.bots.length - current.length;
  const button: Column<LadderBot> = {
    head: 'Change',
    className: 'number change',
    cell(bot) {
      if (!mayChange(bot) || isAnonymous(bot.registered)) return null;
      const verb = canRetire(bot) ? 'Retire' : 'Rejoin';
      return (
        <button
          className="button quiet"
          aria-label={`${verb} ${bot.bot}`}
          disabled={change.isPending}
          onClick={() => change.mutate(bot)}
        >
          {verb}
        </button>
      );
    },
  };
  const standings = shown.flatMap(({ standing }) => standing ?? []);
  const sections = sectionsOf(shown);
  const fewest = ladder.minSeats ?? ladder.seats;
  const notes = [
    sections.length > 1 && 'No matches link these groups yet, so their ratings cannot be compared',
    ladder.seats > 2 && TABLE_NOTE,
    ...describeAdvantage(ladder, signed),
    ...describeGameFailures(ladder),
  ];
  const aside = gone > 0 && (
    <label className="row note">
      <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
      Show {counted(gone, 'version')} that left
    </label>
  );
  return (
    <Card title="Leaderboard" aside={aside}>
      <Failure error={change.error} />
      {shown.length === 0 ? (
        <Empty title="No bot is on this ladder">
          It plays as soon as {fewest > 1 ? `${fewest} have` : 'one has'} joined.
        </Empty>
      ) : (
        sections.map(({ title, rows }) => (
          <div key={title ?? ''} className="stack leaderboard">
            {title && <h3>{title}</h3>}
            <Table
              label={title ?? 'Leaderboard'}
              columns={[...figuresOf(ladder), shown.some(mayChange) && button]}
              rows={rows}
              keyOf={({ bot }) => bot}
            />
          </div>
        ))
      )}
      {ladder.seats === 1 && <Notes notes={ladderScoreNotes(ladder, shown)} />}
      <StandingsNotes standings={standings} rated={ladder.seats > 1} more={notes} />
    </Card>
  );
}
