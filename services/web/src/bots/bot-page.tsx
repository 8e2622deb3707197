import { makeBotReference, type BotDeletion, type CheckedVersion } from '@ludus/contracts';
import { countedMatches, describeCommit } from '@ludus/format';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Redirect, useLocation, useSearchParams } from 'wouter';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, timeColumn } from '../ui/table.tsx';
import { Name, Notice, Owner, visible } from '../ui/text.tsx';
import './bots.css';
import { BuildBadge, useCheckedVersions } from './builds.tsx';
import { DropZone } from './drop-zone.tsx';
import { FaultsCard, OpponentsCard, PlayedInTable } from './record-cards.tsx';
import { VersionCard } from './version-card.tsx';

const REFRESH_MS = 10_000;

interface Chosen {
  readonly game: string;
  readonly name: string;
  /** Without one, the results are those of all versions. */
  readonly version: number | undefined;
}

function Results({ game, name, version }: Chosen) {
  const record = useQuery({
    queryKey: ['record', game, name, version],
    queryFn: () => api().bots.record(game, name, { version }),
    refetchInterval: REFRESH_MS,
  });
  const evaluations = usePages(
    ['played in', game, name, version],
    (page) => api().bots.playedIn(game, name, { ...page, version }),
    REFRESH_MS,
  );
  if (evaluations.data?.length === 0) {
    return (
      <Card>
        <Empty title={`${version ? `Version ${version}` : 'It'} has not played yet`}>
          Its record and its faults will be here once it has been in a comparison, a tournament or a
          ladder.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <Fetched query={record}>
        {({ matches, opponents, faults, gaveUp }) => (
          <>
            <p className="muted results-head">
              {countedMatches(matches)} of {version ? `version ${version}` : 'all versions'}, in its
              owner’s and admins’ evaluations
              {matches > 0 && faults.length === 0 && ', with no fault'}.{' '}
              {gaveUp && `It gave up in ${countedMatches(gaveUp)}. `}
              {version && <Link to={paths.bot(game, name)}>Show all versions</Link>}
            </p>
            {faults.length > 0 && <FaultsCard faults={faults} />}
            {opponents.length > 0 && <OpponentsCard game={game} opponents={opponents} />}
          </>
        )}
      </Fetched>
      <Card title="Evaluations">
        <Fetched query={evaluations}>{(rows) => <PlayedInTable evaluations={rows} />}</Fetched>
        <MoreButton query={evaluations} />
      </Card>
    </>
  );
}

function VersionsTable({ versions, shown }: { versions: CheckedVersion[]; shown?: number }) {
  return (
    <Table
      className="versions"
      label="Versions"
      rows={versions}
      keyOf={({ version }) => version}
      columns={[
        {
          head: 'Version',
          cell: ({ game, name, version, origin }) => (
            <>
              <Link to={paths.bot(game, name, version)} aria-current={version === shown}>
                Version {version}
              </Link>
              {origin?.note && (
                <div className="origin">
                  <Name>{origin.note}</Name>
                </div>
              )}
              {origin?.commit && (
                <div className="origin note">
                  <Name>{describeCommit(origin)}</Name>
                </div>
              )}
            </>
          ),
        },
        { head: 'Build', cell: ({ build }) => <BuildBadge state={build} /> },
        timeColumn('Uploaded'),
      ]}
    />
  );
}

/** Only the one who has just deleted it is told which evaluations it waits for. */
function DeletedNotice({ waitingFor }: Pick<BotDeletion, 'waitingFor'>) {
  return (
    <Notice tone="warn">
      <p>
        This bot is deleted. It is hidden and locked, and is erased once unfinished evaluations no
        longer need it
        {waitingFor.map(({ id }, index) => (
          <span key={id}>
            {index === 0 ? ': ' : ', '}
            <Link to={paths.evaluation(id)}>{id}</Link>
          </span>
        ))}
        .
      </p>
    </Notice>
  );
}

interface ActionsProps {
  readonly version: CheckedVersion;
  readonly isOwn: boolean;
  readonly onDeleted: (deletion: BotDeletion) => void;
}

function Actions({ version, isOwn, onDeleted }: ActionsProps) {
  const { game, name } = version;
  return (
    <>
      {useCaller().mayCreate && (
        <Link
          className="button primary"
          to={paths.newEvaluation({ game, candidate: makeBotReference(version) })}
        >
          Compare
        </Link>
      )}
      {isOwn && (
        <ConfirmButton
          label="Delete"
          question="Delete this bot?"
          act={() => api().bots.delete(game, name).then(onDeleted)}
        >
          Every version is erased, with its source, logs, builds and name. Its results and moves
          stay under an anonymous name, and no rating or mark changes.
        </ConfirmButton>
      )}
    </>
  );
}

function Bot(chosen: Chosen) {
  const { game, name, version } = chosen;
  const [, navigate] = useLocation();
  const isOwn = useCaller().ownsBot(game, name);
  const query = useCheckedVersions(['bot', game, name], (page) =>
    api().bots.versions(game, name, page),
  );
  // The cursor is the number above the first that is wanted.
  const asked = useCheckedVersions(['bot', game, name, version], () =>
    api().bots.versions(game, name, { cursor: String((version ?? 1e8) + 1), limit: 1 }),
  );
  const shown = asked.data?.[0];
  const [waitingFor, setWaitingFor] = useState<BotDeletion['waitingFor']>([]);
  const isDeleted = waitingFor.length > 0 || shown?.deleted === true;
  const onDeleted = (deletion: BotDeletion) => {
    if (deletion.waitingFor.length === 0) navigate(paths.bots);
    else setWaitingFor(deletion.waitingFor);
  };
  return (
    <Page
      title={visible(name)}
      subtitle={shown?.owner && <Owner name={shown.owner} />}
      crumbs={[
        { label: 'Bots', to: paths.bots },
        { label: game, to: paths.botsOf(game) },
      ]}
      actions={
        shown && !isDeleted && <Actions version={shown} isOwn={isOwn} onDeleted={onDeleted} />
      }
    >
      {isDeleted && <DeletedNotice waitingFor={waitingFor} />}
      <Fetched query={query}>
        {(versions) => (
          <>
            <div className="columns">
              {shown && !isDeleted && (
                <VersionCard key={shown.version} version={shown} isOwn={isOwn} />
              )}
              <Card title="Versions">
                <VersionsTable versions={versions} shown={shown?.version} />
                <MoreButton query={query} />
                {isOwn && !isDeleted && (
                  <DropZone
                    game={game}
                    name={name}
                    onUploaded={() => navigate(paths.bot(game, name), { replace: true })}
                  />
                )}
              </Card>
            </div>
            <Results {...chosen} />
          </>
        )}
      </Fetched>
    </Page>
  );
}

export function BotPage({ game }: { game: string }) {
  const [query] = useSearchParams();
  const name = query.get('name');
  const version = Number(/^[1-9]\d{0,7}$/.exec(query.get('version') ?? '')?.[0]) || undefined;
  if (!name) return <Redirect to={paths.botsOf(game)} replace />;
  return <Bot key={`${game} ${name}`} game={game} name={name} version={version} />;
}
