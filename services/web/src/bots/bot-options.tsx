// A list of bots changes whenever anyone uploads or deletes one. What the user has chosen from it must not.

import { BUILTIN_PREFIX, makeBotReference, type BotVersion, type GameInfo } from '@ludus/contracts';
import { visible } from '../ui/text.tsx';

interface BotOption {
  /** As a request names it. */
  readonly bot: string;
  readonly owner?: string | undefined;
}

export const optionOf = (version: BotVersion): BotOption => ({
  bot: makeBotReference(version),
  owner: version.owner,
});

export const builtinOptions = ({ builtinBots }: GameInfo): BotOption[] =>
  builtinBots.map(({ name }) => ({ bot: BUILTIN_PREFIX + name }));

/** `versions` go by name, then by version. */
export const latestOf = (versions: readonly BotVersion[]) => [
  ...new Map(versions.map((version) => [version.name, version])).values(),
];

/** A choice that the list has lost stays on offer, or the browser would choose another in its place. */
export function withChosen(options: readonly BotOption[], chosen: readonly string[]): BotOption[] {
  const listed = new Set(options.map(({ bot }) => bot));
  return [...options, ...chosen.filter((bot) => bot && !listed.has(bot)).map((bot) => ({ bot }))];
}

export function BotOptions({ options, chosen }: { options: readonly BotOption[]; chosen: string }) {
  return withChosen(options, [chosen]).map(({ bot, owner }) => (
    <option key={bot} value={bot}>
      {visible(owner === undefined ? bot : `${bot} (${owner})`)}
    </option>
  ));
}
