import { isCurrentBot, makeBotReference, type Ladder, type Standing } from '@ludus/contracts';
import {
  STOPPED_HEAD,
  counted,
  countedMatches,
  describeSeats,
  describeTerms,
  timesOf,
} from '@ludus/format';
import { useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import { SignInNotice, useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction, useDownload, useGames, useToggle, useVersions } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { BreakdownCard } from '../attributes/breakdown-card.tsx';
import { BotOptions, builtinOptions, latestOf, optionOf } from '../bots/bot-options.tsx';
import { DropZone } from '../bots/drop-zone.tsx';
import { LadderStatus } from '../evaluations/listing.tsx';
import { MoveTimesCard } from '../evaluations/move-times.tsx';
import { CrossTable, RatingCharts } from '../evaluations/rating-charts.tsx';
import { FirstFaults } from '../evaluations/standings.tsx';
import { ActionButton, ConfirmButton } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Failure, Fetched } from '../ui/states.tsx';
import { Notes, visible } from '../ui/text.tsx';
import { ContestCard, ContestSettings } from './contest.tsx';
import { HistoryCard } from './history.tsx';
import './ladders.css';
import { BotLink, Leaderboard } from './leaderboard.tsx';
import { useDetail, useLadder } from './live.ts';
import { LadderSettings } from './settings.tsx';

/** The latest version of each bot that the caller may enter, unless they are on the ladder. */
function useCandidates({ game, bots }: Ladder) {
  const [versions, games] = [useVersions(game), useGames()];
  const { isAdmin, ownsBot } = useCaller();
  const own = latestOf(versions.data ?? []).filter(({ name }) => ownsBot(game, name));
  const info = games.data?.find(({ name }) => name === game);
  const present = bots.filter((bot) => isCurrentBot(bot, bots)).map((bot) => bot.registered);
  const candidates = [...own.map(optionOf), ...(isAdmin && info ? builtinOptions(info) : [])];
  return {
    candidates: candidates.filter(({ bot }) => !present.includes(bot)),
    error: versions.error ?? games.error,
  };
}

function JoinCard({ ladder }: { ladder: Ladder }) {
  const { candidates, error } = useCandidates(ladder);
  const [chosen, setChosen] = useState('');
  const join = (bot: string) => api().ladders.join(ladder.name, { bots: [bot] });
  const action = useAction(join, () => setChosen(''));
  // If the deadline passes during an upload, its refusal must stay in view.
  const [wasOpen, setWasOpen] = useState(!ladder.closed);
  if (!ladder.closed && !wasOpen) setWasOpen(true);
  const { mayCreate } = useCaller();
  if (!wasOpen) return null;
  if (!mayCreate) return <SignInNotice to="enter a bot" />;
  return (
    <Card title="Join">
      <DropZone game={ladder.game} onUploaded={(version) => join(makeBotReference(version))} />
      {candidates.length > 0 && (
        <div className="row join">
          <label className="row">
            Or a bot that is here already
            <select value={chosen} onChange={({ target }) => setChosen(target.value)}>
              <option value="">Choose one</option>
              <BotOptions options={candidates} chosen={chosen} />
            </select>
          </label>
          <button
            className="button"
            disabled={!chosen || action.isPending}
            onClick={() => action.mutate(chosen)}
          >
            Join
          </button>
        </div>
      )}
      <Failure error={action.error ?? error} />
      <p className="note">
        A new version replaces the one of the same name once it has been built.
      </p>
    </Card>
  );
}

function SetAside({ ladder }: { ladder: Ladder }) {
  const bots = ladder.bots.filter((bot) => bot.problem !== null && isCurrentBot(bot, ladder.bots));
  if (bots.length === 0) return null;
  return (
    <Card title="Set aside">
      {bots.map((bot) => (
        <div key={bot.bot} className="stack fault">
          <BotLink ladder={ladder} bot={bot} />
          <pre>{visible(bot.problem ?? '')}</pre>
        </div>
      ))}
    </Card>
  );
}

function GameFailures({ ladder }: { ladder: Ladder }) {
  const { problem, gameFailures } = ladder;
  const words = problem ?? gameFailures?.words;
  if (words === undefined) return null;
  return (
    <Card title="The game has failed">
      <div className="stack fault" role={problem === undefined ? undefined : 'alert'}>
        <Notes notes={[problem !== undefined && STOPPED_HEAD]} />
        <pre>{visible(words)}</pre>
      </div>
    </Card>
  );
}

function Ratings({ ladder, standings }: { ladder: Ladder; standings: Standing[] }) {
  const { name, evaluation } = ladder;
  const table = useDetail(ladder, 'cross-table', () => api().ladders.crossTable(name));
  return (
    <RatingCharts standings={standings}>
      <Fetched query={table}>
        {({ crossTable }) => <CrossTable id={evaluation} summary={{ standings, crossTable }} />}
      </Fetched>
    </RatingCharts>
  );
}

/** Of the bots that have a place. */
function Details({ ladder }: { ladder: Ladder }) {
  const { evaluation, seats, bots, matches, status } = ladder;
  const standings = useMemo(
    () => bots.flatMap(({ rank, standing }) => (rank !== null && standing ? standing : [])),
    [bots],
  );
  const names = useMemo(() => standings.map(({ bot }) => bot), [standings]);
  if (standings.length === 0) return null;
  return (
    <>
      {seats > 1 && <Ratings ladder={ladder} standings={standings} />}
      <MoveTimesCard rows={timesOf(standings, ladder.moveTimes)} />
      <FirstFaults standings={standings} />
      <BreakdownCard
        id={evaluation}
        bots={names}
        matches={matches}
        isRunning={status === 'running'}
      />
    </>
  );
}

function Live({ ladder }: { ladder: Ladder }) {
  const { name, game, conditions, status, matches, activeBots, evaluation } = ladder;
  const [, navigate] = useLocation();
  const { isAdmin, mayCreate } = useCaller();
  const paused = status === 'paused';
  const toggle = useToggle(() =>
    paused ? api().ladders.resume(name, {}) : api().ladders.pause(name),
  );
  const csv = useDownload(`${name}.csv`, 'text/csv', () => api().readStandingsCsv('ladders', name));
  const facts = [
    game,
    describeSeats(ladder),
    ...describeTerms(conditions),
    counted(activeBots, 'bot'),
  ].filter(Boolean);
  const subtitle = (
    <>
      <LadderStatus status={status} />
      <span>
        {facts.join(' · ')} · <Link to={paths.matches(evaluation)}>{countedMatches(matches)}</Link>
      </span>
    </>
  );
  const actions = (
    <>
      {mayCreate && !ladder.closed && (
        <a className="button primary" href="#join">
          Add a bot
        </a>
      )}
      {ladder.bots.length > 0 && <ActionButton action={csv}>Download CSV</ActionButton>}
      {isAdmin && (
        <>
          <ActionButton action={toggle}>{paused ? 'Resume' : 'Pause'}</ActionButton>
          <ConfirmButton
            label="Delete"
            question="Delete this ladder?"
            act={() => api().ladders.delete(name)}
            onDone={() => navigate(paths.ladders)}
          >
            Its results, replays and history are deleted with it. The bots stay.
          </ConfirmButton>
        </>
      )}
    </>
  );
  return (
    <Page
      title={name}
      crumbs={[{ label: 'Ladders', to: paths.ladders }]}
      subtitle={subtitle}
      actions={actions}
    >
      <Failure error={toggle.error ?? csv.error} />
      <ContestCard ladder={ladder} />
      {ladder.problem !== undefined && <GameFailures ladder={ladder} />}
      <Leaderboard ladder={ladder} />
      {ladder.problem === undefined && <GameFailures ladder={ladder} />}
      <SetAside ladder={ladder} />
      <div id="join">
        <JoinCard ladder={ladder} />
      </div>
      {ladder.bots.some(({ standing }) => standing) && (
        <>
          <HistoryCard ladder={ladder} />
          <Details ladder={ladder} />
        </>
      )}
      {isAdmin && <ContestSettings ladder={ladder} />}
      <LadderSettings ladder={ladder} />
    </Page>
  );
}

export function LadderPage({ name }: { name: string }) {
  return <Fetched query={useLadder(name)}>{(ladder) => <Live ladder={ladder} />}</Fetched>;
}
