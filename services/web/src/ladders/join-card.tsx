import { isCurrentBot, makeBotReference, type Ladder } from '@ludus/contracts';
import { useState } from 'react';
import { useCaller } from '../account/caller.ts';
import { SignInNotice } from '../account/sign-in-notice.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames, useVersions } from '../api/hooks.ts';
import { BotOptions, builtinOptions, latestOf, optionOf } from '../bots/bot-options.tsx';
import { DropZone } from '../bots/drop-zone.tsx';
import { Card } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';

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

export function JoinCard({ ladder }: { ladder: Ladder }) {
  const { candidates, error } = useCandidates(ladder);
  const [chosen, setChosen] = useState('');
  const join = (bot: string) => api().ladders.join(ladder.name, { bots: [bot] });
  const action = useAction(join, () => setChosen(''));
  if (!useCaller().mayCreate) return <SignInNotice to="enter a bot" />;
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
