// Which bot may go untimed or leave its sandbox when a match is played again.

import { InputError } from '@ludus/contracts';
import { whyAlwaysTimed, type Debugging, type Wrapper } from '@ludus/runners';
import { existsSync } from 'node:fs';
import { isLocal, type WholeBot } from '../bots/given.ts';
import type { Ludus } from '../ludus.ts';
import type { ShownMatch } from './transcript.ts';

/** For the edited bot. */
export interface DebugFields {
  readonly untimed?: boolean | undefined;
  /** It is untimed too. */
  readonly wrapper?: Omit<Wrapper, 'onNotice'> | undefined;
}

/** Only a path on this machine is sure to be the user's own. Whatever a store, a server or a repository holds may be anybody's. */
const isOwnFiles = ({ given }: WholeBot) =>
  isLocal(given) && given.url === undefined && existsSync(given.text);

/** Nothing if the bot is to play as any other does. */
export function admitDebugging(
  ludus: Ludus,
  { conditions }: Pick<ShownMatch, 'conditions'>,
  { bot, seat }: { bot: WholeBot; seat: number },
  { untimed, wrapper }: DebugFields,
): Debugging | undefined {
  if (!untimed && !wrapper) return undefined;
  const why = whyAlwaysTimed(conditions);
  if (why)
    throw new InputError(
      `in ${conditions.game} no bot can play without a time limit: ${why}. Debug it on what --input prints`,
    );
  if (!wrapper) return { entrant: seat };
  if (!isOwnFiles(bot))
    throw new InputError(
      '--under runs a bot outside the sandbox, so --with must be the path of your own file or folder',
    );
  ludus.warn(
    `"${bot.name}" is built and run outside the sandbox, with your rights and no limit on time or memory`,
  );
  return { entrant: seat, wrapper: { ...wrapper, onNotice: ludus.notice } };
}
