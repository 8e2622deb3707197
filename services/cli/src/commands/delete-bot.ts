import { requireGame } from '@ludus/evaluation';
import type { PlaceFlags } from '../flags.ts';
import { readSettings } from '../settings.ts';
import { counted, print, printJson } from '../terminal.ts';
import { withWorkspace } from '../workspace.ts';

export function deleteBot(gameName: string, name: string, flags: PlaceFlags): Promise<void> {
  const game = requireGame(gameName).rules.name;
  // For `read`, a folder without a store is not given one.
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const deletion = await api.bots.delete(game, name);
    if (flags.json) {
      printJson({ bot: name, ...deletion });
      return;
    }
    const { versions, matches, changedEvaluations, deletedEvaluations } = deletion;
    const listed = (label: string, ids: readonly string[]) =>
      ids.length > 0 ? [`${label}: ${ids.join(', ')}`] : [];
    print(
      `Deleted ${name}, with ${counted(versions, 'version')} and ${counted(matches, 'match', 'matches')}`,
      ...listed('Rated again without it', changedEvaluations),
      ...listed('Deleted, as nothing was left of them', deletedEvaluations),
    );
  });
}
