import { BUILTIN_PREFIX, isCurrentBot, makeBotReference, type Ladder } from '@ludus/contracts';
import { useCaller } from '../account/caller.ts';
import { SignInNotice } from '../account/sign-in-notice.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames, useVersions } from '../api/hooks.ts';
import { DropZone } from '../bots/drop-zone.tsx';
import { visible } from '../ui/format.ts';
import { submitting } from '../ui/forms.tsx';
import { Card } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';

/** The latest version of each bot that the caller may enter, unless they are on the ladder. */
function useCandidates({ game, bots }: Ladder) {
  const [versions, games] = [useVersions(game), useGames()];
  const { isAdmin, ownsBot } = useCaller();
  const own = versions.data?.filter(({ name }) => ownsBot(game, name));
  const latest = new Map(own?.map((version) => [version.name, version]));
  const builtins = games.data?.find(({ name }) => name === game)?.builtinBots ?? [];
  const present = bots.filter((bot) => isCurrentBot(bot, bots)).map((bot) => bot.registered);
  const candidates = [
    ...[...latest.values()].map(makeBotReference),
    ...(isAdmin ? builtins : []).map(({ name }) => BUILTIN_PREFIX + name),
  ].filter((bot) => !present.includes(bot));
  return { candidates, error: versions.error ?? games.error };
}

export function JoinCard({ ladder }: { ladder: Ladder }) {
  const { candidates, error } = useCandidates(ladder);
  const join = (bots: string[]) => api().ladders.join(ladder.name, { bots });
  const action = useAction(join);
  if (!useCaller().mayCreate) return <SignInNotice to="enter a bot" />;
  return (
    <Card title="Join">
      <DropZone game={ladder.game} onUploaded={(version) => join([makeBotReference(version)])} />
      {candidates.length > 0 && (
        <form
          className="row join"
          onSubmit={submitting((answers) => action.mutate(answers.list('bot')))}
        >
          <label className="row">
            Or a bot that is here already
            <select name="bot">
              {candidates.map((bot) => (
                <option key={bot} value={bot}>
                  {visible(bot)}
                </option>
              ))}
            </select>
          </label>
          <button className="button" disabled={action.isPending}>
            Join
          </button>
        </form>
      )}
      <Failure error={action.error ?? error} />
      <p className="note">
        A new version replaces the one of the same name once it has been built.
      </p>
    </Card>
  );
}
