// The one shell of every game's replay, in the app and in a self-contained file. It fetches nothing.

import {
  groupByTurn,
  whySeedIsWithheld,
  type EvaluationSpec,
  type MatchLogs,
} from '@ludus/contracts';
import { counted, describeListLine, describeTerms } from '@ludus/format';
import { GameCatalog, describeAsJson, remarkOnMove } from '@ludus/games';
import { OPENING_OPTION } from '@ludus/match';
import { useMemo, type ReactNode } from 'react';
import { Copyable } from '../ui/copy.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Notice, visible } from '../ui/text.tsx';
import { Controls } from './controls.tsx';
import type { OwnGame } from './own/sandbox.ts';
import { DescribingProblem, OwnStage, useDescribed } from './own/stage.tsx';
import { linkTo, useKeys, usePlayback } from './playback.ts';
import { Players } from './players.tsx';
import { incidentsOf, type ReplayData } from './replay-data.ts';
import './replay.css';
import { BundledStage, Stage, playThrough } from './stage.tsx';
import { TranscriptStage, describeAnswer } from './transcript.tsx';
import { NearbyTurns, Problems, TurnCard } from './turn.tsx';

/** It has only the bundled games. A user's game never runs in the page, but in a sandbox. */
const CATALOG = new GameCatalog();

/** A longer list of players would push the turn off the first screen, so it goes under the picture. */
const MOST_SEATS_BESIDE = 4;

interface ViewerProps {
  readonly data: ReplayData;
  /** Of the match's evaluation. */
  readonly kind: EvaluationSpec['kind'];
  readonly own?: OwnGame | undefined;
  readonly logs: MatchLogs;
  /** Why a turn's logs are not all there, or how to get them. */
  readonly aboutLogs: (turn: number) => ReactNode;
  readonly command: string;
  /** Where the stored replay was gone, whether this one is the same match. */
  readonly repeated?: { readonly same: boolean } | undefined;
  readonly crumbs?: readonly { label: string; to: string }[];
  readonly actions?: ReactNode;
}

function factsOf({ match, conditions, replay }: ReplayData): string {
  const { seed } = match;
  const facts = [
    conditions.game,
    ...Object.entries(conditions.options).flatMap(([name, value]) => {
      if (value === null || value === false || name === OPENING_OPTION) return [];
      if (value === true) return name;
      return String(value).includes('\n') ? `${name} from a file` : `${name} ${String(value)}`;
    }),
    ...describeTerms({ ...conditions, cases: undefined }),
    seed !== null && conditions.referee?.seeded !== false && `seed ${seed}`,
    counted(replay.turns.length, 'turn'),
    describeListLine(match),
  ];
  return visible(facts.filter(Boolean).join(' · '));
}

function Repeated({ same }: { same: boolean }) {
  return (
    <Notice tone={same ? 'plain' : 'warn'}>
      The replay was removed to save space, so the match was played again.{' '}
      {same
        ? 'Its moves and result are the same; the CPU times are those of the repeat.'
        : 'It came out differently: what you see is not the match that was counted.'}
    </Notice>
  );
}

export function Viewer(props: ViewerProps) {
  const { data, kind, own, logs, aboutLogs, command, repeated, crumbs, actions } = props;
  const { match, conditions, replay } = data;
  const bundled = useMemo(() => playThrough(CATALOG, data), [data]);
  const steps = useMemo(
    () =>
      bundled?.playthrough?.steps ??
      Array.from({ length: replay.turns.length + 1 }, (_, turn) => ({ turn })),
    [bundled, replay],
  );
  const playback = usePlayback(steps);
  const { turn, step } = playback;
  const described = useDescribed(data, own);
  const { incidentsAt, problems, problemTurns, players } = useMemo(() => {
    const incidents = incidentsOf(data.replay);
    const problems = incidents.filter(({ tone }) => tone !== 'plain');
    return {
      incidentsAt: groupByTurn(incidents),
      problems,
      problemTurns: problems.map((problem) => problem.turn),
      players: <Players {...data} />,
    };
  }, [data]);
  useKeys(playback, problemTurns);

  const describe = (at: number, seat: number) => {
    if (conditions.referee) return describeAnswer(data, at, seat);
    const action = replay.turns[at - 1]?.[seat] ?? null;
    if (action === null) return undefined;
    const words =
      bundled?.game.describeAction(action, data.conditions.options) ??
      described.words?.[at - 1]?.[seat] ??
      describeAsJson(action);
    return words + remarkOnMove(replay, at);
  };
  const turnProps = { data, playback, describe, incidentsAt, logs };
  const isFew = match.seats.length <= MOST_SEATS_BESIDE;
  const names = match.seats.map(({ bot }) => visible(bot));
  return (
    <Page
      title={names.length <= 2 ? names.join(' vs ') : `A match of ${names.length} seats`}
      subtitle={factsOf(data)}
      crumbs={crumbs}
      actions={actions}
    >
      {repeated && <Repeated {...repeated} />}
      {logs.partsAt !== undefined && (
        <Notice tone="warn">
          Played again, the match differs from turn {logs.partsAt} on, so only the logs before it
          were recovered. A bot that reads the clock, or comes near a limit, can do that.
        </Notice>
      )}
      <DescribingProblem {...described} />
      <div className="viewer">
        <Card>
          <Controls playback={playback} problems={problems} />
          <Stage>
            {bundled && <BundledStage data={data} {...bundled} step={step} />}
            {own && match.seed !== null && <OwnStage data={data} own={own} turn={turn} />}
            {conditions.referee && <TranscriptStage data={data} kind={kind} turn={turn} />}
            {match.seed === null && !conditions.referee && (
              <Notice tone="plain">
                Only the moves can be shown, as a position needs the match's seed:{' '}
                {whySeedIsWithheld({
                  kind,
                  conditions,
                  seats: match.seats.length,
                })}
                .
              </Notice>
            )}
            {!bundled && !own && !conditions.referee && (
              <Notice tone="warn">
                Only the moves can be shown: this page lacks version {conditions.rulesVersion} of
                the rules of {conditions.game}.
              </Notice>
            )}
          </Stage>
          <p className="note wide-only">
            <kbd>←</kbd> <kbd>→</kbd> step, with <kbd>Shift</kbd> by ten · <kbd>Space</kbd> plays ·{' '}
            <kbd>Home</kbd> <kbd>End</kbd>
            {(playback.lastRound ?? 1) > 1 && (
              <>
                {' '}
                · <kbd>[</kbd> <kbd>]</kbd> rounds
              </>
            )}
            {problems.length > 0 && (
              <>
                {' '}
                · <kbd>f</kbd> next fault
              </>
            )}
          </p>
        </Card>
        <div className="stack beside">
          {isFew && players}
          <TurnCard {...turnProps}>{aboutLogs(turn)}</TurnCard>
          <NearbyTurns {...turnProps} />
        </div>
        <div className="stack">
          {!isFew && players}
          <Problems {...turnProps} problems={problems} />
          <Card title="Link and command">
            <Copyable label="the link to this turn" text={linkTo(step)} />
            <Copyable label="the command" text={command} />
          </Card>
        </div>
      </div>
    </Page>
  );
}
