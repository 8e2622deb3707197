import {
  BUILTIN_PREFIX,
  MembersBotError,
  makeBotReference,
  type BotVersion,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { isLocal, type GivenBot, type LocalBot } from './arguments.ts';
import { findRegistered } from '../../../../services/cli/src/bot-lookup.ts';

const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** For a promise's `catch`: puts the advice about a member's bot in the command's terms. `text` names ours. */
export const adviseOnName =
  (text: string) =>
  (error: unknown): never => {
    if (!(error instanceof MembersBotError)) throw error;
    const { member } = error.membersBot;
    throw new MembersBotError(
      error.membersBot,
      `give yours another name, as in ${shellWord(`mine=${text}`)}. To replace ${member}'s, add --update-bot-of ${shellWord(member)}`,
    );
  };

export function uploadBot(api: LudusApi, { upload, text }: LocalBot): Promise<BotVersion> {
  return api.uploadBot(upload).catch(adviseOnName(text));
}

/** Uploads come first, so that `NAME@previous` is the version before the one that this run brings. */
export async function register(
  api: LudusApi,
  game: GameFacts,
  bots: readonly GivenBot[],
): Promise<EvaluationRequest['bots']> {
  const uploaded = new Map<GivenBot, string>();
  for (const bot of bots.filter(isLocal))
    uploaded.set(bot, makeBotReference(await uploadBot(api, bot)));
  const entrants = [];
  for (const bot of bots) {
    if (isLocal(bot)) entrants.push({ bot: uploaded.get(bot) ?? '', name: bot.name });
    else if (bot.reference.startsWith(BUILTIN_PREFIX))
      entrants.push({ bot: bot.reference, name: bot.name });
    else
      entrants.push({
        bot: makeBotReference(await findRegistered(api, game, bot.reference)),
        name: bot.name,
      });
  }
  return entrants;
}
