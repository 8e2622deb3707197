import type { GameInfo, GameOutline, GameVersion, OwnGameScript } from '@ludus/contracts';
import { describeGame, describeVersion } from '@ludus/evaluations';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import { REFEREE, showCases } from './answers/specs.ts';
import type { Caller } from './caller.ts';

type Option = GameOutline['options'][string];
type OptionOf<Kind> = Extract<Option, { kind: Kind }>;

const OPTION = { kind: SHOWN, summary: SHOWN, default: SHOWN } as const;
const showInteger = builder<OptionOf<'integer'>>({ ...OPTION, min: SHOWN, max: SHOWN });
const showChoice = builder<OptionOf<'choice'>>({ ...OPTION, choices: SHOWN });
const showBoolean = builder<OptionOf<'boolean'>>(OPTION);

function showOption(option: Option, view: unknown): Option {
  switch (option.kind) {
    case 'integer':
      return showInteger(option, view);
    case 'choice':
      return showChoice(option, view);
    case 'boolean':
      return showBoolean(option, view);
  }
}

const FACTS = {
  name: SHOWN,
  summary: SHOWN,
  rulesVersion: SHOWN,
  seats: builder<GameInfo['seats']>({ min: SHOWN, max: SHOWN }),
} as const;

const DEFAULTS = { moveMs: SHOWN, memoryMb: SHOWN, onIllegal: SHOWN } as const;

const NAMED = { name: SHOWN, summary: SHOWN } as const;

const showOutline = builder<GameOutline>({
  ...FACTS,
  defaults: builder<GameOutline['defaults']>(DEFAULTS),
  limits: builder<GameOutline['limits']>({ turns: SHOWN, callMs: SHOWN }),
  secrets: SHOWN,
  best: SHOWN,
  cases: showCases,
  referee: builder<NonNullable<GameOutline['referee']>>({
    ...REFEREE,
    program: SHOWN,
    memoryMb: SHOWN,
    criterion: SHOWN,
  }),
  share: SHOWN,
  // They are a part of the game's code, which is public.
  builtinBots: listOf(
    builder<NonNullable<GameOutline['builtinBots']>[number]>({
      ...NAMED,
      file: SHOWN,
      source: SHOWN,
    }),
  ),
  options: (options, view) =>
    Object.fromEntries(
      Object.entries(options).map(([name, option]) => [name, showOption(option, view)]),
    ),
});

const showGame = builder<GameInfo>({
  ...FACTS,
  hash: SHOWN,
  defaults: builder<GameInfo['defaults']>(DEFAULTS),
  options: listOf(
    builder<GameInfo['options'][number]>({ ...NAMED, values: SHOWN, default: SHOWN }),
  ),
  protocols: listOf(builder<GameInfo['protocols'][number]>(NAMED)),
  urlProtocols: SHOWN,
  engines: SHOWN,
  needsReferee: SHOWN,
  builtinBots: listOf(builder<GameInfo['builtinBots'][number]>(NAMED)),
  outline: showOutline,
});

const VERSION: Rules<GameVersion> = { hash: SHOWN, outline: showOutline };

const showGameVersion = builder<GameVersion>(VERSION);

/** A game's code is public, since every viewer recomputes positions with it. */
const showGameScript = builder<OwnGameScript>({ ...VERSION, code: SHOWN });

export function gameMethods(caller: Caller) {
  const { games, kinds } = caller.context;
  return {
    ...caller.allow(['reader'], {
      async list() {
        const added = await games.list();
        const items = [...kinds.games.latest.map(describeGame), ...added.map(describeVersion)];
        return showPage({ items, next: null }, showGame, await caller.visibility());
      },
      async get(game: string) {
        const bundled = kinds.games.findBundled(game);
        const info = bundled ? describeGame(bundled) : describeVersion(await games.find(game));
        return showGame(info, await caller.visibility());
      },
      script: async (game: string) =>
        showGameScript(await games.readScript(game), await caller.visibility()),
    }),
    ...caller.allow(['admin'], {
      add: async (packed: Uint8Array) =>
        showGameVersion(await games.add(packed), await caller.visibility()),
    }),
  };
}
