import { InputError } from '@ludus/contracts';
import { resolveConditions } from '@ludus/evaluations';
import type { Conformance } from '@ludus/games';
import { GameError } from '@ludus/programs';
import { withArena } from '../playing/local-arena.ts';
import type { ConditionFields } from '../requests.ts';
import type { Workspace } from '../ludus.ts';
import { conditionsRequest } from './conditions.ts';
import { findGame } from './games.ts';

/** The watchdog ends the whole suite with the call that does not return. */
function asReport(error: unknown): Conformance[] {
  if (!(error instanceof GameError)) throw error;
  const { problem, seed } = error;
  const findings = [{ check: 'returns from every call', seats: null, problem, seed }];
  return [{ matches: 0, substitutions: 0, findings }];
}

/** Runs the conformance suite on a user's game. */
export async function checkGame(workspace: Workspace, fields: ConditionFields) {
  const facts = await findGame(workspace, fields.game);
  const conditions = resolveConditions(facts, conditionsRequest(facts, fields));
  const { game, gameHash: hash } = conditions;
  if (hash === undefined)
    throw new InputError(`${game} is a bundled game; give the path of a game of your own`);
  const reports = await withArena(workspace, {}, (arena) =>
    arena.conform(conditions).catch(asReport),
  );
  const findings = reports.flatMap((report) => report.findings);
  const matches = reports.reduce((sum, report) => sum + report.matches, 0);
  const passed = findings.every(({ problem }) => problem === null);
  return { game, hash, passed, matches, findings };
}
