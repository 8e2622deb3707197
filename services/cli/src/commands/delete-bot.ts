import type { BotDeletion } from '@ludus/contracts';
import { counted, countedMatches } from '@ludus/format';
import { BuildCache } from '@ludus/runners';
import type { PlaceFlags } from '../flags.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { asLine, print, printJson } from '../terminal.ts';
import { withWorkspace } from '../../../../libs/ludus/src/workspace.ts';

function describeDeletion(name: string, deletion: BotDeletion): string[] {
  const { versions, matches, anonymousName, waitingFor } = deletion;
  const bot = `${asLine(name)}, with ${counted(versions, 'version')}`;
  const stay = (verb: string) =>
    matches > 0 ? [`The results of ${countedMatches(matches)} ${verb}, as ${anonymousName}`] : [];
  if (waitingFor.length === 0) return [`Deleted and erased ${bot}`, ...stay('stay')];
  return [
    `Deleted ${bot}. It is hidden and locked, and is erased once these no longer need it:`,
    ...waitingFor.map(({ id, kind, status }) => `  ${id}  ${kind}, ${status}`),
    ...stay('will stay'),
  ];
}

export function deleteBot(gameName: string, name: string, flags: PlaceFlags): Promise<void> {
  const game = requireGame(gameName).rules.name;
  const settings = readSettings(flags);
  // For `read`, a folder without a store is not given one.
  return withWorkspace(settings, 'read', async ({ api }) => {
    const deletion = await api.bots.delete(game, name);
    // Even a server's bot may have been built here, to verify a match.
    await new BuildCache(settings.sandbox.buildFolder).discardErased((hashes) =>
      api.bots.erasedAmong(hashes),
    );
    if (flags.json) printJson({ bot: name, ...deletion });
    else print(...describeDeletion(name, deletion));
  });
}
