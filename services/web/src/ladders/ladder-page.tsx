import { isCurrentBot, type Ladder } from '@ludus/contracts';
import { counted, countedMatches } from '@ludus/format';
import { useMemo } from 'react';
import { useLocation } from 'wouter';
import { useCaller } from '../account/caller.ts';
import { api } from '../api/client.ts';
import { useToggle } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { CrossTable } from '../evaluations/cross-table.tsx';
import { EloChart } from '../evaluations/elo-chart.tsx';
import { FirstFaults } from '../evaluations/standings.tsx';
import { visible } from '../ui/format.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Link } from '../ui/link.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Failure, Fetched } from '../ui/states.tsx';
import { HistoryCard } from './history-card.tsx';
import { JoinCard } from './join-card.tsx';
import './ladders.css';
import { BotLink, Leaderboard } from './leaderboard.tsx';
import { useDetail, useLadder } from './live.ts';
import { LadderSettings } from './settings.tsx';
import { LadderStatus } from './status.tsx';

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

function Ratings({ ladder }: { ladder: Ladder }) {
  const { name, evaluation, bots } = ladder;
  const table = useDetail(ladder, 'cross-table', () => api().ladders.crossTable(name));
  const standings = useMemo(
    () => bots.flatMap(({ rank, standing }) => (rank !== null && standing ? standing : [])),
    [bots],
  );
  if (standings.length === 0) return null;
  return (
    <>
      <div className={standings.length <= 6 ? 'columns' : 'stack'}>
        <Card title="Elo, with 95% intervals">
          <EloChart standings={standings} />
        </Card>
        <Fetched query={table}>
          {({ crossTable }) => <CrossTable id={evaluation} summary={{ standings, crossTable }} />}
        </Fetched>
      </div>
      <FirstFaults standings={standings} />
    </>
  );
}

function Live({ ladder }: { ladder: Ladder }) {
  const { name, game, seats, status, matches, activeBots, evaluation } = ladder;
  const [, navigate] = useLocation();
  const { isAdmin, mayCreate } = useCaller();
  const paused = status === 'paused';
  const toggle = useToggle(() =>
    paused ? api().ladders.resume(name, {}) : api().ladders.pause(name),
  );
  const facts = [game, seats > 2 && `${seats} seats`, counted(activeBots, 'bot')].filter(Boolean);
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
      {mayCreate && (
        <a className="button primary" href="#join">
          Add a bot
        </a>
      )}
      {isAdmin && (
        <>
          <button className="button" disabled={toggle.isPending} onClick={() => toggle.mutate()}>
            {paused ? 'Resume' : 'Pause'}
          </button>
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
      <Failure error={toggle.error} />
      <Leaderboard ladder={ladder} />
      <SetAside ladder={ladder} />
      <div id="join">
        <JoinCard ladder={ladder} />
      </div>
      {ladder.bots.some(({ standing }) => standing) && (
        <>
          <HistoryCard ladder={ladder} />
          <Ratings ladder={ladder} />
        </>
      )}
      <LadderSettings ladder={ladder} />
    </Page>
  );
}

export function LadderPage({ name }: { name: string }) {
  return <Fetched query={useLadder(name)}>{(ladder) => <Live ladder={ladder} />}</Fetched>;
}
