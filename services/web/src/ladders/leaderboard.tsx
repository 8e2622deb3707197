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
  AHEAD_HEAD,
  GAVE_UP_HEAD,
  TABLE_NOTE,
  count,
  counted,
  describeAdvantage,
  describeAhead,
  describeElo,
  describeInterval,
} from '@ludus/format';
import { useState } from 'react';
import { useCaller, useOwners } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useToggle } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { FaultCounts, MatchCount, RatingNotes, StrayNotes } from '../evaluations/standings.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Empty, Failure } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { Name, Owner, interval, signed, visible, type Tone } from '../ui/text.tsx';

export const RESULTS = [
  ['Wins', 'wins', 'win'],
  ['Draws', 'draws', 'draw'],
  ['Losses', 'losses', 'loss'],
] as const;

const isBuiltin = ({ registered }: LadderBot) => registered.startsWith(BUILTIN_PREFIX);
const isIn = ({ membership }: LadderBot) => membership === 'active' || membership === 'joining';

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
    <span className="activity" data-tone={tone}>
      {visible(reason)}
    </span>
  );
}

async function retireOrRejoin({ name: ladder }: Ladder, bot: LadderBot) {
  if (isIn(bot) || bot.membership === 'aside')
    return api().ladders.retire(ladder, { bots: [bot.bot] });
  const { registered, name, parameters } = bot;
  const wanted = { bot: registered, name: name === registered ? undefined : name, parameters };
  return api().ladders.join(ladder, { bots: [wanted] });
}

function figuresOf(
  ladder: Ladder,
  owners: ReadonlyMap<string, string | undefined>,
): (Column<LadderBot> | false)[] {
  const { evaluation: id, bots } = ladder;
  const unit = bots.find(({ standing }) => standing?.winnings)?.standing?.winnings?.standard.unit;
  return [
    { head: '#', className: 'muted rank', cell: ({ rank }) => rank },
    {
      head: 'Bot',
      className: 'lead',
      cell: (bot) => (
        <>
          <BotLink ladder={ladder} bot={bot} />
          <Owner name={owners.get(bot.bot)} />
        </>
      ),
    },
    {
      head: 'Elo',
      className: 'number lead',
      cell: ({ standing }) => (standing ? describeElo(standing, signed) : '–'),
    },
    {
      head: '95% interval',
      className: 'number muted',
      cell: ({ standing }) => (standing ? describeInterval(standing, signed) : '–'),
    },
    {
      head: AHEAD_HEAD,
      className: 'number',
      cell: ({ standing }) => standing && describeAhead(standing),
    },
    unit !== undefined && {
      head: unit,
      className: 'number',
      cell: ({ standing }) => {
        const winnings = standing?.winnings?.standard;
        const title = winnings && `95% interval: ${interval(winnings.low, winnings.high)}`;
        return <span title={title}>{winnings ? signed(winnings.mean) : '–'}</span>;
      },
    },
    {
      head: 'Matches',
      className: 'number',
      cell: ({ bot, matches }) =>
        matches === 0 ? (
          <span className="muted">0</span>
        ) : (
          <Link to={paths.matches(id, { bot })} aria-label={`${count(matches)} matches of ${bot}`}>
            {count(matches)}
          </Link>
        ),
    },
    ...RESULTS.map(([head, key, result]) => ({
      head,
      className: 'number',
      cell: ({ bot, standing }: LadderBot) => (
        <MatchCount id={id} times={standing?.[key] ?? 0} filter={{ bot, result }} />
      ),
    })),
    bots.some(({ standing }) => standing?.gaveUp) && {
      head: GAVE_UP_HEAD,
      className: 'number',
      cell: ({ standing }) => count(standing?.gaveUp ?? 0),
    },
    {
      head: 'Faults',
      className: 'number faults',
      cell: ({ standing }) =>
        standing ? <FaultCounts id={id} {...standing} /> : <span className="muted">0</span>,
    },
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

function notesOf(ladder: Ladder, shown: readonly LadderBot[]) {
  return [
    sectionsOf(shown).length > 1 &&
      'No matches link these groups yet, so their ratings cannot be compared',
    ladder.seats > 2 && TABLE_NOTE,
    ...describeAdvantage(ladder, signed),
  ].flatMap((note) => (note ? `${note}.` : []));
}

export function Leaderboard({ ladder }: { ladder: Ladder }) {
  const [showsAll, setShowsAll] = useState(false);
  const change = useToggle((bot: LadderBot) => retireOrRejoin(ladder, bot));
  const { ownsBot } = useCaller();
  const owners = useOwners(
    ladder.game,
    ladder.bots.map(({ bot, registered }) => ({ label: bot, registered })),
  );
  const isOwn = ({ registered }: LadderBot) =>
    ownsBot(ladder.game, parseBotReference(registered).name);
  const current = ladder.bots.filter((bot) => isCurrentBot(bot, ladder.bots));
  const shown = showsAll ? ladder.bots : current;
  const gone = ladder.bots.length - current.length;
  const button: Column<LadderBot> = {
    head: 'Change',
    className: 'number change',
    cell(bot) {
      if (!isOwn(bot) || isAnonymous(bot.registered)) return null;
      const verb = isIn(bot) || bot.membership === 'aside' ? 'Retire' : 'Rejoin';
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
          It plays as soon as {ladder.seats} have joined.
        </Empty>
      ) : (
        sectionsOf(shown).map(({ title, rows }) => (
          <div key={title ?? ''} className="stack leaderboard">
            {title && <h3>{title}</h3>}
            <Table
              label={title ?? 'Leaderboard'}
              columns={[...figuresOf(ladder, owners), shown.some(isOwn) && button]}
              rows={rows}
              keyOf={({ bot }) => bot}
            />
          </div>
        ))
      )}
      <RatingNotes standings={standings} more={notesOf(ladder, shown)} />
      <StrayNotes standings={standings} />
    </Card>
  );
}
