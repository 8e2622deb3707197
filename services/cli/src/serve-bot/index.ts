import { InputError, STANDARD_SEED, isLoopback, messageOf } from '@ludus/contracts';
import { resolveConditions } from '@ludus/evaluations';
import { packBuiltin } from '@ludus/programs';
import type { AddressInfo } from 'node:net';
import { nameOf, readBotArguments } from '../../../../libs/ludus/src/bots/arguments.ts';
import { checkBot, contentOf, warnOfGuessedOrder } from '../bot-lookup.ts';
import { conditionsRequest } from '../../../../libs/ludus/src/games/conditions.ts';
import type { BotFlags, ConditionFlags, PlayFlags } from '../flags.ts';
import { onInterrupt } from '../interrupt.ts';
import { withArena } from '../../../../libs/ludus/src/playing/local-arena.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { asLine, print, tell, warn } from '../terminal.ts';
import { withWorkspace } from '../../../../libs/ludus/src/workspace.ts';
import { createConsultant } from '../../../../libs/ludus/src/bots/consultant.ts';
import { createServer, type ServerParts } from '../commands/serve-bot/server.ts';
import { servingOf } from './serving.ts';

interface Address {
  readonly host: string;
  readonly port: number;
}

export type ServeBotFlags = Address & PlayFlags & BotFlags & ConditionFlags;

async function serveUntilInterrupted(
  name: string,
  { host, port }: Address,
  parts: ServerParts,
): Promise<void> {
  const server = createServer(parts);
  try {
    await server.listen({ host, port });
  } catch (error) {
    throw new InputError(`cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  if (!isLoopback(host)) warn('the API has no password: whoever reaches this port can use the bot');
  const bound = server.server.address() as AddressInfo;
  await new Promise<void>((resolve) => {
    onInterrupt(resolve);
    print(`${name} answers at http://${host.includes(':') ? `[${host}]` : host}:${bound.port}/`);
  });
  await server.close();
}

export async function serveBot(
  gameName: string,
  argument: string,
  flags: ServeBotFlags,
): Promise<void> {
  // Node would take it for every address.
  if (flags.host.trim() === '') throw new InputError('--host must name an address');
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const serving = servingOf(game);
  const conditions = resolveConditions(requireGame(gameName), conditionsRequest(gameName, flags));
  const [bot] = await readBotArguments(game, [argument], flags, settings.quotas);
  if (!bot) return;

  await withWorkspace(settings, 'read', async ({ api }) => {
    const content = await contentOf(api, game, bot);
    await withArena(api, settings, async (arena) => {
      const hash = await checkBot(arena, conditions, bot, content);
      arena.warnOfRisk();
      warnOfGuessedOrder([bot]);
      const isBuiltin = game.builtinBots.some((each) => packBuiltin(game, each).hash === hash);
      await serveUntilInterrupted(nameOf(bot), flags, {
        serving,
        consult: createConsultant(arena, serving, {
          hash,
          isBuiltin,
          conditions,
          seed: flags.seed ?? STANDARD_SEED,
        }),
        jobs: settings.jobs,
        report: (message) => tell(asLine(message)),
      });
    });
  });
}
