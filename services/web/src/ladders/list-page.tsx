import {
  BUILTIN_PREFIX,
  DEFAULT_LADDER_GOAL,
  LadderRequest,
  type GameInfo,
  type LadderListing,
} from '@ludus/contracts';
import { count, describeContest } from '@ludus/format';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames, usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ConditionFields, conditionsOf, useGameField } from '../evaluations/condition-fields.tsx';
import { LadderStatus } from '../evaluations/listing.tsx';
import { Field, Form, type Answers } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, numberColumn, timeColumn, type Column } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';
import { ContestFields, termsOf } from './contest.tsx';
import { GoalFields, goalOf } from './settings.tsx';

function requestOf(game: GameInfo, answers: Answers): LadderRequest {
  const builtins = answers.text('builtins') === undefined ? [] : game.builtinBots;
  return answers.check(LadderRequest, {
    name: answers.text('name'),
    bots: builtins.map(({ name }) => BUILTIN_PREFIX + name),
    ...conditionsOf(game, answers),
    ...goalOf(answers),
    ...termsOf(answers),
  });
}

function NewLadder({ games, onCancel }: { games: readonly GameInfo[]; onCancel: () => void }) {
  const [, navigate] = useLocation();
  const [game, gameField] = useGameField(games);
  const isForOne = game.seats.max === 1;
  const action = useAction(
    (request: LadderRequest) => api().ladders.create(request),
    ({ name }) => navigate(paths.ladder(name)),
  );
  return (
    <Form
      onSubmit={(answers) => action.mutate(requestOf(game, answers))}
      error={action.error}
      buttons={
        <>
          <button className="button primary" disabled={action.isPending}>
            Create
          </button>
          <button type="button" className="button quiet" onClick={onCancel}>
            Cancel
          </button>
        </>
      }
    >
      <div className="columns">
        <Field label="Name" hint="Letters, digits, dots, dashes and underscores">
          <input name="name" required autoFocus maxLength={64} placeholder="spring-contest" />
        </Field>
        {gameField}
      </div>
      <label className="row">
        <input name="builtins" type="checkbox" defaultChecked /> Start with the built-in bots
      </label>
      <details>
        <summary>Make it a contest</summary>
        <ContestFields />
      </details>
      <details>
        <summary>Settings</summary>
        <div className="fields">
          <GoalFields key={String(isForOne)} goal={isForOne ? {} : DEFAULT_LADDER_GOAL} />
          <ConditionFields game={game} />
        </div>
      </details>
    </Form>
  );
}

const REFRESH_MS = 3000;

const COLUMNS: Column<LadderListing>[] = [
  {
    head: 'Ladder',
    cell: ({ name, game, deadline, closed }) => (
      <>
        <Link className="lead" to={paths.ladder(name)}>
          <Name>{name}</Name>
        </Link>
        <div className="note">
          <Name>{game}</Name>
          {deadline && <div>{describeContest({ deadline, closed })}</div>}
        </div>
      </>
    ),
  },
  { head: 'Status', cell: ({ status }) => <LadderStatus status={status} /> },
  numberColumn('Bots', ({ activeBots }) => count(activeBots)),
  numberColumn('Matches', ({ evaluation, matches }) => (
    <Link to={paths.matches(evaluation)}>{count(matches)}</Link>
  )),
  timeColumn('Created'),
];

function NewLadderCard({ onCancel }: { onCancel: () => void }) {
  return (
    <Card title="New ladder">
      <Fetched query={useGames()}>
        {(games) => <NewLadder games={games} onCancel={onCancel} />}
      </Fetched>
    </Card>
  );
}

export function LaddersPage() {
  const query = usePages(['ladders'], (page) => api().ladders.list(page), REFRESH_MS);
  const [isCreating, setCreating] = useState(false);
  const isEmpty = query.data?.length === 0;
  const start = useCaller().isAdmin && !isCreating && (
    <button className="button primary" onClick={() => setCreating(true)}>
      New ladder
    </button>
  );
  return (
    <Page title="Ladders" actions={!isEmpty && start}>
      {isCreating && <NewLadderCard onCancel={() => setCreating(false)} />}
      {!(isCreating && isEmpty) && (
        <Card>
          <Fetched query={query}>
            {(rows) =>
              isEmpty ? (
                <Empty title="There is no ladder yet" action={start}>
                  A ladder is a leaderboard that stands: bots join, get new versions and retire, and
                  it plays the matches that its ratings need.
                </Empty>
              ) : (
                <Table label="Ladders" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />
              )
            }
          </Fetched>
          <MoreButton query={query} />
        </Card>
      )}
    </Page>
  );
}
