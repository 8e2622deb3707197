import type { CheckedVersion } from '@ludus/contracts';
import { useEffect, useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { SignInNotice, useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useGames } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Field, TYPING_PAUSE_MS } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, numberColumn, timeColumn } from '../ui/table.tsx';
import { Badge, Name, Owner } from '../ui/text.tsx';
import './bots.css';
import { BuildBadge, useCheckedVersions } from './builds.tsx';
import { DropZone } from './drop-zone.tsx';

function BotsOfGame({ game, bots }: { game: string; bots: readonly CheckedVersion[] }) {
  const { ownsBot, isAdmin } = useCaller();
  return (
    <Card title={game}>
      <Table<CheckedVersion>
        className="bot-list"
        label={`Bots of ${game}`}
        rows={bots}
        keyOf={({ name }) => name}
        columns={[
          {
            head: 'Bot',
            cell: ({ name, owner }) => (
              <>
                <Link className="lead" to={paths.bot(game, name)}>
                  <Name>{name}</Name>
                </Link>{' '}
                {!isAdmin && ownsBot(game, name) && <Badge tone="accent">yours</Badge>}
                <Owner name={owner} />
              </>
            ),
          },
          {
            head: 'Language',
            cell: ({ manifest }) => (manifest.runner === 'url' ? 'a URL' : manifest.language),
          },
          { head: 'Build', cell: ({ build }) => <BuildBadge state={build} /> },
          numberColumn('Version', ({ version }) => version),
          timeColumn('Uploaded'),
        ]}
      />
    </Card>
  );
}

function Found({ game, search }: { game: string; search: string }) {
  const query = useCheckedVersions(['bots', game, search], (page) =>
    api().bots.latest({ ...page, game: game || undefined, search: search || undefined }),
  );
  const none = search ? (
    <Empty title="No bot has that in its name" />
  ) : (
    <Empty title={`No ${game && `${game} `}bot has been uploaded yet`}>
      Built-in bots can play without that. <code>ludus new</code> writes a bot to start from.
    </Empty>
  );
  return (
    <>
      <Fetched query={query}>
        {(bots) =>
          bots.length === 0 ? (
            <Card>{none}</Card>
          ) : (
            [...new Set(bots.map((bot) => bot.game))].map((each) => (
              <BotsOfGame key={each} game={each} bots={bots.filter((bot) => bot.game === each)} />
            ))
          )
        }
      </Fetched>
      <MoreButton query={query} />
    </>
  );
}

function Upload({ game }: { game: string }) {
  const [, navigate] = useLocation();
  if (!useCaller().mayCreate) return <SignInNotice to="upload a bot" />;
  return <DropZone game={game} onUploaded={(bot) => navigate(paths.bot(bot.game, bot.name))} />;
}

export function BotsPage() {
  const [query, setQuery] = useSearchParams();
  const [game, search] = [query.get('game') ?? '', query.get('search') ?? ''];
  const games = useGames().data ?? [];
  const [typed, setTyped] = useState(search);
  const show = (game: string, search: string) =>
    setQuery({ ...(game && { game }), ...(search && { search }) }, { replace: true });
  useEffect(() => {
    if (typed.trim() === search) return;
    const timer = setTimeout(() => show(game, typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return (
    <Page title="Bots">
      <Card>
        <div className="fields">
          <Field label="Game">
            <select value={game} onChange={({ target }) => show(target.value, search)}>
              <option value="">All games</option>
              {games.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
          <Field label="Search">
            <input
              type="search"
              placeholder="Part of a name"
              maxLength={100}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          </Field>
        </div>
        <Upload game={game} />
      </Card>
      <Found game={game} search={search} />
    </Page>
  );
}
