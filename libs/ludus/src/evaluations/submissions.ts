// How a submission is named and registered, and which failures are its own. The command and the server share it.

import {
  CLASS_PREFIX,
  InputError,
  MAX_NAME_LENGTH,
  MembersBotError,
  isQuotaError,
  whyUnfitName,
  type BotVersion,
  type UnreadSubmission,
} from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import { checkBotName } from '@ludus/programs';

/** The rest of a longer text would not be accepted by a server. */
const MAX_PROBLEM_LENGTH = 1000;
/** Whoever judges has run out of these, and not the student whose turn it was. */
const JUDGES_QUOTAS = ['memberBots', 'memberMb'] as const;

/** Cut at a whole character, and with no zero byte, which SQL cannot hold. */
const storable = (text: string, length: number) =>
  excerpt(text, length).replace(/[\0\p{Surrogate}]/gu, '\ufffd') || '-';

/** With room for the prefix that it is registered under. */
export const fitName = (name: string, prefix: string) =>
  storable(name, MAX_NAME_LENGTH - prefix.length);

const collator = new Intl.Collator('en', { numeric: true });

/** An archive's entries come in any order. */
export const sortedByName = <Named extends { readonly name: string }>(all: readonly Named[]) =>
  all.toSorted((one, other) => collator.compare(one.name, other.name));

type Upload = (name: string) => Promise<BotVersion>;

/** A folder such as `ada@2` must not cost a mark. It keeps that name in the judging, but not in the registry. */
export async function registerAs(name: string, upload: Upload): Promise<BotVersion> {
  try {
    return await upload(checkBotName(whyUnfitName(name) ? name.replaceAll('@', '-') : name));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const isSpent = JUDGES_QUOTAS.some((quota) => isQuotaError(error, quota));
    throw isSpent ? new InputError(`nobody was judged, as ${error.message}`, 'conflict') : error;
  }
}

/** Steps past any name that a member has taken, as to `submissions/2/NAME`. */
export async function registerInClass(student: string, upload: Upload): Promise<BotVersion> {
  for (let number = 1; ; number++) {
    const prefix = number === 1 ? CLASS_PREFIX : `${CLASS_PREFIX}${number}/`;
    try {
      return await registerAs(prefix + fitName(student, prefix), upload);
    } catch (error) {
      if (!(error instanceof MembersBotError)) throw error;
    }
  }
}

/** Turns what is wrong with a submission into its result. A wrong token, say, is no fault of the student's, and is thrown. */
export function asUnread(name: string, error: unknown): UnreadSubmission {
  if (!(error instanceof InputError) || !['invalid', 'too-large'].includes(error.code)) throw error;
  return { name, problem: storable(error.message, MAX_PROBLEM_LENGTH) };
}
