import { InputError } from '@ludus/contracts';
import { describeGame, resolveConditions } from '@ludus/evaluations';
import { countedMatches } from '@ludus/format';
import type { Conformance } from '@ludus/games';
import { GameError, knowGame, readGame } from '@ludus/programs';
import { conditionsRequest } from '../../../../libs/ludus/src/games/conditions.ts';
import { EXIT } from '../exit-status.ts';
import type { ConditionFlags, PlaceFlags } from '../flags.ts';
import { withArena } from '../../../../libs/ludus/src/playing/local-arena.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { requireGameFile } from '../../../../libs/ludus/src/games/paths.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { print, printJson } from '../terminal.ts';
import { withWorkspace } from '../../../../libs/ludus/src/workspace.ts';

type Finding = Conformance['findings'][number];

function linesOf({ check, seats, problem, seed }: Finding, showSeats: boolean): string[] {
  const title = check + (showSeats && seats !== null ? ` (${seats} seats)` : '');
  if (problem === null) return [`ok      ${title}`];
  return [`FAILED  ${title}`, `        ${seed === null ? '' : `with seed ${seed}, `}${problem}`];
}

/** The watchdog ends the whole suite with the call that does not return. */
function asReport(error: unknown): Conformance[] {
  if (!(error instanceof GameError)) throw error;
  const { problem, seed } = error;
  const findings = [{ check: 'returns from every call', seats: null, problem, seed }];
  return [{ matches: 0, substitutions: 0, findings }];
}

export async function check(gameName: string, flags: PlaceFlags & ConditionFlags): Promise<void> {
  const settings = readSettings(flags);
  const conditions = resolveConditions(requireGame(gameName), conditionsRequest(gameName, flags));
  const { game, gameHash: hash } = conditions;
  if (hash === undefined)
    throw new InputError(`${game} is a bundled game; give the path of a game of your own`);
  const reports = await withWorkspace(settings, 'read', ({ api }) =>
    withArena(api, settings, (arena) => arena.conform(conditions).catch(asReport)),
  );

  const findings = reports.flatMap((report) => report.findings);
  const matches = reports.reduce((sum, report) => sum + report.matches, 0);
  const passed = findings.every(({ problem }) => problem === null);
  if (!passed) process.exitCode = EXIT.no;
  if (flags.json) {
    printJson({ game, hash, passed, matches, findings });
    return;
  }
  print(
    ...findings.flatMap((finding) => linesOf(finding, reports.length > 1)),
    '',
    passed ? `${game} passes, over ${countedMatches(matches)}` : `${game} fails`,
  );
}

export async function add(path: string, flags: PlaceFlags): Promise<void> {
  const settings = readSettings(flags);
  const { bytes } = await readGame(requireGameFile(path));
  const { hash, outline } = await withWorkspace(settings, 'write', ({ api }) => api.addGame(bytes));
  const info = describeGame(requireGame(knowGame({ hash, outline })));
  if (flags.json) printJson(info);
  else print(`Added ${info.name}, with the hash ${hash}`);
}
