import { InputError, type ConditionsRequest } from '@ludus/contracts';
import { findGame } from '@ludus/games';
import { describeValues, findOption, parseValue } from '@ludus/match';
import type { ConditionFlags } from '../../../../services/cli/src/flags.ts';
import { readOptionFile } from '../option-file.ts';

/** A path becomes its file's text, which travels with the conditions: no server opens a path. */
function withFileRead(game: string, key: string, value: string): string {
  const [name, spec] = findOption(findGame(game)?.rules.options ?? {}, key) ?? [];
  if (spec?.kind !== 'file' || parseValue(spec, value) !== undefined) return value;
  const file = readOptionFile(value);
  if ('problem' in file) {
    throw new InputError(
      `${game}: option "${name ?? key}" must be ${describeValues(spec)}, and "${value}" cannot be read: ${file.problem}`,
    );
  }
  const checked = spec.normalise(file.text);
  if ('problem' in checked) throw new InputError(`${value}: ${checked.problem}`);
  // Which name stands for which text depends on the dialect, which the bots may have yet to decide.
  return spec.names.includes(checked.value) ? `${file.text}\n` : checked.value;
}

export function conditionsRequest(game: string, flags: ConditionFlags): ConditionsRequest {
  const { set = [], onIllegal, moveMs, memoryMb, clockScale, logKb, replyKb } = flags;
  const { firstMoveMs, threads, scratchMb } = flags;
  return {
    game,
    options: Object.fromEntries(set.map(([key, value]) => [key, withFileRead(game, key, value)])),
    onIllegal,
    moveMs,
    memoryMb,
    clockScale,
    logKb,
    replyKb,
    firstMoveMs,
    threads,
    scratchMb,
  };
}
