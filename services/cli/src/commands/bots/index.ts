import {
  BUILTIN_PREFIX,
  InputError,
  STANDARD_SEED,
  allPages,
  canSit,
  makeBotReference,
  sideName,
  type BotVersion,
  type Conditions,
  type Manifest,
} from '@ludus/contracts';
import { dialectIn, requireBuiltin, resolveConditions, speakerOf } from '@ludus/evaluations';
import { counted } from '@ludus/format';
import type { GameFacts } from '@ludus/games';
import { DIALECT, dialectsOf, excerpt, type Replay } from '@ludus/match';
import { writeBotFiles } from '@ludus/programs';
import { isLocal, nameOf, readBotArguments } from '../../../../../libs/ludus/src/bots/arguments.ts';
import { checkBot, contentOf, warnOfGuessedOrder } from '../../bot-lookup.ts';
import { conditionsRequest } from '../../../../../libs/ludus/src/games/conditions.ts';
import type { BotFlags, ConditionFlags, PlaceFlags } from '../../flags.ts';
import { withArena } from '../../../../../libs/ludus/src/playing/local-arena.ts';
import { requireGame } from '../../../../../libs/ludus/src/games/games.ts';
import { playOne } from '../../play-one.ts';
import { uploadBot } from '../../../../../libs/ludus/src/bots/register.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { print, printJson, table, tell, toMinute } from '../../terminal.ts';
import { describeFault, describeGivingUp, describeStray } from '../../views/faults.ts';
import { describeResult } from '../../../../../libs/ludus/src/matches/transcript.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

const SPARRING_PARTNER = `${BUILTIN_PREFIX}random`;
const SHOWN_LOG_LINES = 12;

function showVersions(bots: readonly BotVersion[], { json }: PlaceFlags): void {
  const rows = bots.map((bot) => [
    bot.game,
    makeBotReference(bot),
    toMinute(bot.createdAt),
    bot.hash.slice(0, 12),
    excerpt(bot.manifest.files.join(', '), 50),
  ]);
  if (json) printJson({ bots });
  else if (rows.length === 0)
    tell('No bots are registered here yet; "ludus run" registers those that it plays');
  else print(table('l', [['Game', 'Bot', 'Added (UTC)', 'Hash', 'Files'], ...rows]));
}

export function list(gameName: string | undefined, flags: PlaceFlags): Promise<void> {
  const game = gameName === undefined ? undefined : requireGame(gameName).rules.name;
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const bots: BotVersion[] = [];
    for await (const page of allPages((query) => api.listBots({ ...query, game })))
      bots.push(...page);
    showVersions(bots, flags);
  });
}

export async function add(
  gameName: string,
  botArguments: readonly string[],
  flags: PlaceFlags & BotFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const bots = (
    await readBotArguments(requireGame(gameName), botArguments, flags, settings.quotas)
  ).map((bot) => {
    if (isLocal(bot)) return bot;
    throw new InputError(`there is no file or folder "${bot.reference}"`);
  });
  await withWorkspace(settings, 'write', async ({ api }) => {
    const versions = [];
    for (const bot of bots) versions.push(await uploadBot(api, bot));
    warnOfGuessedOrder(bots);
    showVersions(versions, flags);
  });
}

/** A process's fault has no source line, but its stderr usually says where. */
function lastLogLines({ logs }: Replay, own: number): string[] {
  const text = logs
    .filter(({ seat }) => seat === own)
    .map((entry) => entry.text)
    .join('')
    .trimEnd();
  return text
    ? text
        .split('\n')
        .slice(-SHOWN_LOG_LINES)
        .map((line) => `  | ${excerpt(line)}`)
    : [];
}

/** A bot that shows no dialect may have been sent lines that it cannot read. */
function dialectRow(game: GameFacts, manifest: Manifest, { options }: Conditions): string[][] {
  const dialects = dialectsOf(game.rules.options);
  const played = dialectIn(game, options);
  if (played === undefined) return [];
  const isTried = !manifest.dialect && speakerOf(game, '', manifest).dialect !== undefined;
  const others = dialects.filter((each) => each !== played).join(' or ');
  const note = ` (its files do not show which; for the other, --set ${DIALECT}=${others})`;
  return [['Dialect', played + (isTried ? note : '')]];
}

export async function check(
  gameName: string,
  argument: string,
  flags: PlaceFlags & BotFlags & ConditionFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const [bot] = await readBotArguments(game, [argument], flags, settings.quotas);
  if (!bot) return;
  const name = nameOf(bot);

  await withWorkspace(settings, 'read', async ({ api }) => {
    const content = await contentOf(api, game, bot);
    const conditions = resolveConditions(game, wanted, [speakerOf(game, name, content.manifest)]);
    const seat = canSit(content.manifest, 0) ? 0 : 1;
    const { match, replay, buildOutput } = await withArena(api, settings, async (arena) => {
      const hash = await checkBot(arena, conditions, bot, content);
      arena.warnOfRisk();
      const partner = {
        name: SPARRING_PARTNER,
        hash: arena.admit(requireBuiltin(game, SPARRING_PARTNER)),
      };
      const played = await playOne(
        arena,
        { conditions, seed: flags.seed ?? STANDARD_SEED },
        { sample: 0, rotation: 0 },
        new Array<typeof partner>(game.rules.seats.min - 1)
          .fill(partner)
          .toSpliced(seat, 0, { name, hash }),
      );
      return {
        ...played,
        buildOutput:
          content.manifest.runner === 'isolate' ? '' : await arena.check(conditions, hash),
      };
    });
    warnOfGuessedOrder([bot]);

    const { manifest, hash } = content;
    const slowestMs = Math.max(0, ...(replay.cpuMicros[seat] ?? [])) / 1000;
    if (flags.json) {
      printJson({
        bot: name,
        hash,
        ...manifest,
        match: { ...match, turns: replay.turns.length },
        slowestMs,
        buildOutput,
      });
      return;
    }
    const { fault, strayTurn } = match.seats[seat] ?? {};
    const gaveUp = replay.faults.find((each) => each.seat === seat && each.gaveUp);
    const isUrl = manifest.runner === 'url';
    print(
      table('l', [
        ['Bot', name],
        ...(isUrl ? [] : [['Language', manifest.language]]),
        ['Protocol', manifest.protocol],
        ...dialectRow(game, manifest, conditions),
        ['Runner', manifest.runner],
        ...(isUrl ? [] : [['Files', excerpt(manifest.files.join(', '))]]),
        ...Object.entries({
          Build: manifest.build,
          Run: manifest.run,
          Alias: manifest.alias,
          Parameters: manifest.parameters?.map(({ name, value }) => `${name}=${value}`).join(', '),
          Plays: manifest.seats && `only as ${sideName(game.rules, seat)}`,
        }).flatMap(([label, text]) => (text === undefined ? [] : [[label, text]])),
        ['One match', `${describeResult(match.seats)}, in ${counted(replay.turns.length, 'turn')}`],
        ['Slowest turn', `${slowestMs.toFixed(2)} ms ${isUrl ? 'by the clock' : 'of CPU time'}`],
      ]),
      ...(buildOutput.trim() ? ['', 'Build output', buildOutput.trimEnd()] : []),
      ...(gaveUp ? ['', describeGivingUp(name, gaveUp.turn)] : []),
      ...(strayTurn === undefined ? [] : ['', describeStray(name, strayTurn)]),
      ...(fault ? ['', ...describeFault(name, fault)] : []),
      ...(fault || strayTurn !== undefined ? lastLogLines(replay, seat) : []),
    );
  });
}

export function exportBot(
  gameName: string,
  reference: string,
  folder: string,
  flags: PlaceFlags,
): Promise<void> {
  const game = requireGame(gameName);
  return withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const { files, manifest, hash } = await contentOf(api, game, { reference, name: undefined });
    writeBotFiles(folder, files);
    if (flags.json) printJson({ folder, hash, manifest, files: files.map(({ path }) => path) });
    else print(`Wrote ${counted(files.length, 'file')} to ${folder}`);
  });
}
