// A deleted bot's results stay, under a name such as `deleted:7`.

/** In place of whatever a deleted bot, its compiler or its sandbox said. */
export const ERASED = 'the details were erased with the bot';

export const anonymousName = (deletion: number) => `deleted:${deletion}`;

/** Of an entrant's `bot`. That of a registered bot always ends in its version. */
export const isAnonymous = (reference: string) => /^deleted:\d+$/.test(reference);

export const isDeleted = ({ bot }: { readonly bot: string }) => isAnonymous(bot);

/** Their numbers among the entrants. */
export const deletedIn = ({
  entrants,
}: {
  readonly entrants: readonly { readonly bot: string }[];
}) => entrants.flatMap((entrant, index) => (isDeleted(entrant) ? index : []));

/** Each letter with those of other scripts that look like it. */
const ANONYMOUS_LOOK = /^[dԁꓓ][eеҽε][li1|ӏіιǀ][eеҽε][tтτ][eеҽε][dԁꓓ][:꞉ː˸∶։׃]/u;

/** Whether a reader could take a name for a deleted bot's, whatever its case, accents and blanks. */
export function looksAnonymous(name: string): boolean {
  const bare = name.normalize('NFKD').replace(/[\p{M}\p{C}\p{Z}\p{DI}]/gu, '');
  return ANONYMOUS_LOOK.test(bare.toLowerCase());
}

/** Why a match between these entrants cannot be played again, if that is so. */
export function whyUnrepeatable(
  bots: readonly { readonly name: string; readonly bot: string }[],
): string | undefined {
  const gone = bots.find(isDeleted);
  return gone && `"${gone.name}" was deleted, and its source is erased`;
}
