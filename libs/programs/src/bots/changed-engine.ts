// A fork may have changed the framework's game to prepare things for its bots. Ludus plays by its own
// rules, so such a bot would play without them, and be rated as worse than it is.

import { InputError, type BotFile } from '@ludus/contracts';
import type { FunctionTransport } from '@ludus/match';
import { captures, codeOf, isThirdParty, quoted } from '../languages/sources.ts';
import { isEngine } from './page.ts';
import { scan } from './scan.ts';
import { withNeeds } from './script-needs.ts';

/** Such a call is made for its effect. One for an opponent's move has its result used. */
const CALL_ON_ITS_OWN_LINE = /^[ \t]*([\w$]+(?:\.[\w$]+)?)[ \t]*\(/gm;
const DECLARATION = /\bfunction\s+[\w$]+/g;

export function refuseChangedEngine(
  files: readonly BotFile[],
  playing: readonly string[],
  { framework, entryPoints }: FunctionTransport,
): void {
  if (!framework || playing.length < 2) return;
  const scripts = files.filter(({ path }) => playing.includes(path));
  const bots = scripts.filter((file) => scan(file).defines.has(entryPoints[0]));
  // An opponent's script may assign to a name that the bot happens to use too.
  const needed = [...withNeeds(bots, scripts, framework, ['declares'])];
  const helpers = needed.filter(
    (file) => !bots.includes(file) && !framework.borrowable.test(file.path),
  );
  if (helpers.length === 0) return;
  const ownCode = needed.map(codeOf).join('\n').replace(DECLARATION, '');

  for (const engine of files) {
    if (isThirdParty(engine.path) || scripts.includes(engine) || !isEngine(engine, framework))
      continue;
    const isLost = (callee: string) => {
      const [name = ''] = callee.split('.');
      return (
        !entryPoints.includes(name) &&
        scan(engine).needs.has(name) &&
        helpers.some((file) => scan(file).declares.has(name)) &&
        !ownCode.includes(`${callee}(`)
      );
    };
    const lost = [...new Set(captures(codeOf(engine), CALL_ON_ITS_OWN_LINE))].filter(isLost);
    if (lost.length > 0)
      throw new InputError(
        `${engine.path} calls ${quoted(lost)} for the bot, and Ludus calls only ${entryPoints.join(' and ')}: make those calls from there, or take them out of that file if the bot can do without`,
      );
  }
}
