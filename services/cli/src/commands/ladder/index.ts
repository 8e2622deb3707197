import { allPages, type GoalChange, type LadderListing } from '@ludus/contracts';
import { counted, countedMatches } from '@ludus/format';
import { EXIT } from '../../exit-status.ts';
import type { PlaceFlags } from '../../flags.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { asLine, print, printJson, table, tell, toMinute } from '../../terminal.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';
import { showHistory } from '../../ladder/history.ts';
import { withLadder } from '../../ladder/place.ts';
import { showLadder, showRecord, type BoardFlags } from './views.ts';

export function list(flags: PlaceFlags): Promise<void> {
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const ladders: LadderListing[] = [];
    for await (const page of allPages((query) => api.ladders.list(query))) ladders.push(...page);
    const head = ['Ladder', 'Game', 'Status', 'Bots', 'Matches', 'Created (UTC)'];
    const rows = ladders.map(({ name, game, status, activeBots, matches, createdAt }) => [
      ...[name, game, status],
      ...[activeBots, matches, toMinute(createdAt)],
    ]);
    if (flags.json) printJson({ ladders });
    else if (rows.length === 0)
      tell('there are no ladders here yet; "ludus ladder create" makes one');
    else print(table('lllrrl', [head, ...rows]));
  });
}

export function show(given: string, bot: string | undefined, flags: BoardFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    if (bot === undefined) showLadder(await ladders.get(name), flags);
    else showRecord(await ladders.record(name, bot), flags);
  });
}

export function retire(given: string, bots: string[], flags: PlaceFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    const retired = await ladders.retire(name, { bots });
    if (flags.json) printJson(retired);
    else if (retired.bots.length === 0) print('None of these was playing');
    else print(...retired.bots.map(({ bot }) => asLine(`Retired ${bot}`)));
  });
}

export function pause(given: string, flags: PlaceFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    showLadder(await ladders.pause(name), flags);
  });
}

export function resume(given: string, flags: PlaceFlags & GoalChange): Promise<void> {
  const { precision, budget } = flags;
  return withLadder(given, flags, async (ladders, name) => {
    showLadder(await ladders.resume(name, { precision, budget }), flags);
  });
}

export function history(given: string, bot: string | undefined, flags: PlaceFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    const past = await ladders.history(name, { bot });
    if (flags.json) printJson(past);
    else if (past.points.length === 0) tell('There are no ratings yet');
    else showHistory(past, bot !== undefined);
  });
}

export function rebuild(given: string, flags: PlaceFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    const result = await ladders.rebuild(name);
    const { agrees, repairedPairings, differences } = result;
    const start = `Rated again from ${countedMatches(result.matches)}`;
    const elo = (value: number | null) => value?.toFixed(2) ?? '-';
    const rows = differences.map(({ bot, stored, rebuilt }) => [bot, elo(stored), elo(rebuilt)]);
    if (flags.json) printJson(result);
    else if (agrees) print(`${start}: every figure agrees`);
    else {
      print(
        `${start}: the stored figures differed, and are replaced (${counted(repairedPairings, 'pairing')} mended)`,
        ...(rows.length > 0 ? ['', table('lr', [['Bot', 'Stored Elo', 'Rebuilt'], ...rows])] : []),
      );
    }
    process.exitCode = agrees ? EXIT.done : EXIT.no;
  });
}

export function remove(given: string, flags: PlaceFlags): Promise<void> {
  return withLadder(given, flags, async (ladders, name) => {
    await ladders.delete(name);
    if (flags.json) printJson({ deleted: name });
    else print(`Deleted ladder ${name}`);
  });
}
