import { MembersBotError, makeBotReference, nothingIf, type BotVersion } from '@ludus/contracts';
import { useId, useState } from 'react';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Picker, useDropTarget } from '../ui/file-input.tsx';
import { Link } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';
import { Name, Notice } from '../ui/text.tsx';
import './bots.css';
import { BuildBadge, useBuild } from './builds.tsx';
import {
  fromDrop,
  fromPicker,
  givenNames,
  recallName,
  rememberName,
  type PickedBot,
} from './picked-files.ts';
import { UrlFields, type TypedUrl } from './url-fields.tsx';

type Pick = () => PickedBot | Promise<PickedBot>;
type Source = Pick | TypedUrl;

function Uploaded({ version }: { version: BotVersion }) {
  const state = useBuild(version).data?.state;
  const page = paths.bot(version.game, version.name);
  return (
    <>
      <Link to={page}>
        <Name>{version.name}</Name>
      </Link>{' '}
      is uploaded as version {version.version}. {state && <BuildBadge state={state} />}{' '}
      {state === 'broken' && <Link to={page}>See why</Link>}
    </>
  );
}

/** For a bot that was given before a game was chosen. */
function GameChoice({ source, onChoose }: { source: Source; onChoose: (game: string) => void }) {
  const games = useGames().data?.filter(
    ({ urlProtocols }) => !('url' in source) || urlProtocols.length > 0,
  );
  return (
    <div className="row" role="group" aria-label="Which game does it play?">
      <span>Which game does it play?</span>
      {games?.map(({ name }, place) => (
        <button
          key={name}
          type="button"
          className="button"
          autoFocus={place === 0}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

interface MembersBotChoiceProps {
  readonly error: MembersBotError;
  /** Uploads the same files again: under this name, or else as the member's next version. */
  readonly onChoose: (change: { name: string } | { updateBotOf: string[] }) => void;
}

/** For an admin whose upload has the name of a member's bot. */
function MembersBotChoice({ error, onChoose }: MembersBotChoiceProps) {
  const { name, member } = error.membersBot;
  const [typed, setTyped] = useState('');
  const rename = () => typed.trim() && onChoose({ name: typed.trim() });
  return (
    <Notice tone="warn">
      <div className="stack">
        <p>
          Nothing was uploaded: <Name>{name}</Name> is the name of <Name>{member}</Name>’s bot.
        </p>
        <div className="row">
          <input
            aria-label="Another name"
            placeholder="Another name"
            autoFocus
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              rename();
            }}
          />
          <button type="button" className="button" aria-disabled={!typed.trim()} onClick={rename}>
            Upload under that name
          </button>
          <button
            type="button"
            className="button"
            onClick={() => onChoose({ updateBotOf: [member] })}
          >
            Make it the member’s next version
          </button>
        </div>
      </div>
    </Notice>
  );
}

interface Attempt {
  readonly source: Source;
  readonly game: string;
  readonly name?: string;
  readonly updateBotOf?: string[];
}

interface DropZoneProps {
  /** If it is empty, the user is asked. */
  readonly game: string;
  /** Makes each upload a version of this bot. Otherwise the user may type a name. */
  readonly name?: string;
  /** It is waited for, and what it throws is shown. */
  readonly onUploaded?: (version: BotVersion) => unknown;
}

/** Uploads a file, a folder, an archive or a URL, and has it built. It may stand inside a form, and adds no field to it. */
export function DropZone({ game, name, onUploaded }: DropZoneProps) {
  const { info } = useCaller();
  const ownNames = useId();
  const [typed, setTyped] = useState('');
  const [held, hold] = useState<{ source: Source }>();
  const uploadFiles = async (pick: Pick, { game, name: other, updateBotOf }: Attempt) => {
    const picked = await pick();
    const uploader = { account: info?.name, game };
    const given = other ?? name ?? (typed.trim() || recallName(uploader, picked));
    const chosen = given ?? picked.name;
    const settings = chosen === undefined ? {} : { name: chosen };
    const version = await api().uploadBot({ game, files: picked.files, settings, updateBotOf });
    // What goes into a member's bot must be meant each time.
    if (given !== undefined && !updateBotOf && !name) rememberName(uploader, picked, version.name);
    return version;
  };
  const uploadUrl = ({ url, protocol }: TypedUrl, { game, name: other, updateBotOf }: Attempt) => {
    const given = other ?? name ?? typed.trim();
    const settings = { ...(given && { name: given }), ...(protocol && { protocol }) };
    return api().uploadBot({ game, files: [], url, settings, updateBotOf });
  };
  const upload = useAction(async (attempt: Attempt) => {
    const { source, game } = attempt;
    hold(undefined);
    const version = await ('url' in source
      ? uploadUrl(source, attempt)
      : uploadFiles(source, attempt));
    setTyped('');
    // With no room for another build, it is stored all the same, and built when it first plays.
    await api().bots.check(game, makeBotReference(version)).catch(nothingIf('conflict'));
    await onUploaded?.(version);
    return version;
  });
  const { isPending, data: uploaded, error, variables: attempt } = upload;
  const take = (source: Source) => (game ? upload.mutate({ source, game }) : hold({ source }));

  const [recalled] = name === undefined && !typed ? givenNames({ account: info?.name, game }) : [];

  const choose = (files: File[]) => take(() => fromPicker(files));
  const target = useDropTarget((drop) => !isPending && take(fromDrop(drop)));
  return (
    <div className="stack">
      <div className="row drop-zone" role="group" aria-label="Upload a bot" {...target}>
        <div>
          <strong>
            Drop {name === undefined ? 'a bot' : 'a new version'} here: a file, a folder or an
            archive
          </strong>
          <p className="note" role="status">
            {isPending && 'Uploading…'}
            {!isPending && !uploaded && 'Its language is detected from its files.'}
            {uploaded && <Uploaded version={uploaded} />}
          </p>
          {recalled && (
            <p className="note">
              Unless you type a name, <Name>{recalled.items}</Name> is the next version of{' '}
              <Name>{recalled.name}</Name>.
            </p>
          )}
        </div>
        <div className="row">
          {name === undefined && (
            <input
              aria-label="Name of the bot"
              placeholder="Name (optional)"
              list={ownNames}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            />
          )}
          <datalist id={ownNames}>
            {info?.bots.map(
              (bot) => bot.game === game && <option key={bot.name} value={bot.name} />,
            )}
          </datalist>
          <Picker kind="files" disabled={isPending} onPick={choose} />
          <Picker kind="a folder" disabled={isPending} onPick={choose} />
        </div>
        <UrlFields key={uploaded?.hash} game={game} disabled={isPending} onAdd={take} />
      </div>
      {held && (
        <GameChoice {...held} onChoose={(chosen) => upload.mutate({ ...held, game: chosen })} />
      )}
      {attempt && error instanceof MembersBotError && error.membersBot.place === 'registry' ? (
        <MembersBotChoice
          error={error}
          onChoose={(change) => upload.mutate({ ...attempt, ...change })}
        />
      ) : (
        <Failure error={error} />
      )}
    </div>
  );
}
