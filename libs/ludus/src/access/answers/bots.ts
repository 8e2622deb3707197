import type {
  BotDeletion,
  BotRecord,
  BotVersion,
  Build,
  CheckedVersion,
  FaultRecord,
  Manifest,
  OpponentRecord,
  Parameter,
  PlayedIn,
} from '@ludus/contracts';
import type { VersionKey, Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';
import { FAULT } from './faults.ts';
import { RESULTS, showTestProgress } from './summaries.ts';

export const showParameters = listOf(
  builder<Parameter>({
    name: SHOWN,
    value: SHOWN,
    min: SHOWN,
    max: SHOWN,
    step: SHOWN,
    integer: SHOWN,
  }),
);

const setting = (text: string, seesBot: boolean) => (seesBot ? text : undefined);

/** Others learn only what a bot needs of a worker and of a table. */
const showManifest = builder<Manifest, boolean>({
  language: SHOWN,
  protocol: SHOWN,
  dialect: SHOWN,
  runner: SHOWN,
  seats: SHOWN,
  files: (files, seesBot) => (seesBot ? files : []),
  build: setting,
  flags: (flags, seesBot) => (seesBot ? flags : undefined),
  run: setting,
  alias: setting,
  page: setting,
  parameters: (parameters, seesBot) => (seesBot ? showParameters(parameters, seesBot) : undefined),
});

const VERSION: Rules<BotVersion, Visibility> = {
  game: SHOWN,
  name: SHOWN,
  version: SHOWN,
  hash: SHOWN,
  createdAt: SHOWN,
  deleted: SHOWN,
  manifest: (manifest, visibility, version) =>
    showManifest(manifest, visibility.seesVersion(version)),
  owner: (owner, { isAdmin }) => (isAdmin ? owner : undefined),
};

export const showVersion = builder<BotVersion, Visibility>(VERSION);

export const showCheckedVersion = builder<CheckedVersion, Visibility>({ ...VERSION, build: SHOWN });

/** Only the bot's owner and admins may ask for it. */
export const showBuild = builder<Build>({ state: SHOWN, output: SHOWN, checkedAt: SHOWN });

const ENTRY = { evaluation: SHOWN, bot: SHOWN, version: SHOWN } as const;

const showOpponent = builder<OpponentRecord>({
  ...RESULTS,
  name: SHOWN,
  parts: listOf(
    builder<OpponentRecord['parts'][number]>({
      ...ENTRY,
      ...RESULTS,
      opponent: SHOWN,
      opponentVersion: SHOWN,
    }),
  ),
});

/** A record spans a bot's versions, of which an admin may have added some. */
interface RecordView extends Omit<VersionKey, 'hash'> {
  readonly visibility: Visibility;
}

const showFirstOfKind = builder<NonNullable<FaultRecord['first']>, boolean>({
  ...FAULT,
  match: SHOWN,
  version: SHOWN,
  hash: SHOWN,
});

const showFaultRecord = builder<FaultRecord, RecordView>({
  kind: SHOWN,
  count: SHOWN,
  parts: listOf(builder<FaultRecord['parts'][number]>({ ...ENTRY, count: SHOWN })),
  first: (first, { visibility, game, name }) =>
    showFirstOfKind(first, visibility.seesVersion({ game, name, hash: first.hash })),
});

export const showBotRecord = builder<BotRecord, RecordView>({
  matches: SHOWN,
  opponents: listOf(showOpponent),
  faults: listOf(showFaultRecord),
  gaveUp: SHOWN,
  strayMatches: SHOWN,
});

export const showPlayedIn = builder<PlayedIn>({
  id: SHOWN,
  kind: SHOWN,
  status: SHOWN,
  createdAt: SHOWN,
  ladder: SHOWN,
  test: showTestProgress,
  entries: listOf(builder<PlayedIn['entries'][number]>({ ...RESULTS, bot: SHOWN, version: SHOWN })),
});

export const showBotDeletion = builder<BotDeletion>({
  versions: SHOWN,
  matches: SHOWN,
  anonymousName: SHOWN,
  waitingFor: listOf(
    builder<BotDeletion['waitingFor'][number]>({ id: SHOWN, kind: SHOWN, status: SHOWN }),
  ),
  changedEvaluations: SHOWN,
  deletedEvaluations: SHOWN,
});
