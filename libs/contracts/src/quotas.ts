import { InputError, type Refusal } from './errors.ts';

export const RATE_WINDOW_MS = 10_000;

/** What an installation refuses to exceed, each with the setting that changes it. */
const QUOTA_SETTINGS = {
  botMb: ['LUDUS_MAX_BOT_MB', 100],
  botFiles: ['LUDUS_MAX_BOT_FILES', 20_000],
  manifestKb: ['LUDUS_MAX_MANIFEST_KB', 1024],
  packingMb: ['LUDUS_MAX_PACKING_MB', 512],
  packingSeconds: ['LUDUS_MAX_PACKING_SECONDS', 30],
  classMb: ['LUDUS_MAX_CLASS_MB', 512],
  classFiles: ['LUDUS_MAX_CLASS_FILES', 50_000],
  matches: ['LUDUS_MAX_MATCHES', 10_000_000],
  bots: ['LUDUS_MAX_BOTS', 1000],
  listLines: ['LUDUS_MAX_LIST_LINES', 1_000_000],
  listLineKb: ['LUDUS_MAX_LIST_LINE_KB', 1024],
  listMb: ['LUDUS_MAX_LIST_MB', 512],
  requestKb: ['LUDUS_MAX_REQUEST_KB', 1024],
  requestValues: ['LUDUS_MAX_REQUEST_VALUES', 20_000],
  openRequestsMb: ['LUDUS_OPEN_REQUESTS_MB', 128],
  eventStreams: ['LUDUS_EVENT_STREAMS', 1000],
  requestDepth: ['LUDUS_MAX_REQUEST_DEPTH', 32],
  memberBots: ['LUDUS_MEMBER_BOTS', 20],
  memberMb: ['LUDUS_MEMBER_STORAGE_MB', 200],
  memberCasesMb: ['LUDUS_MEMBER_CASES_MB', 50],
  memberMatches: ['LUDUS_MEMBER_MATCHES', 200_000],
  memberRunning: ['LUDUS_MEMBER_RUNNING', 3],
  memberEvaluations: ['LUDUS_MEMBER_EVALUATIONS', 1000],
  memberEntrants: ['LUDUS_MEMBER_ENTRANTS', 100],
  memberLadderVersions: ['LUDUS_MEMBER_LADDER_VERSIONS', 30],
  memberMemoryMb: ['LUDUS_MEMBER_MEMORY_MB', 2048],
  memberMatchMb: ['LUDUS_MEMBER_MATCH_MB', 3584],
  memberSlotSeconds: ['LUDUS_MEMBER_SLOT_SECONDS', 43_200],
  memberMoveMs: ['LUDUS_MEMBER_MOVE_MS', 60_000],
  memberFirstMoveMs: ['LUDUS_MEMBER_FIRST_MOVE_MS', 60_000],
  memberCores: ['LUDUS_MEMBER_CORES', 4],
  memberThreads: ['LUDUS_MEMBER_THREADS', 256],
  memberLogKb: ['LUDUS_MEMBER_LOG_KB', 256],
  memberReplyKb: ['LUDUS_MEMBER_REPLY_KB', 2048],
  memberMatchLength: ['LUDUS_MEMBER_MATCH_LENGTH', 2000],
  memberOptionKb: ['LUDUS_MEMBER_OPTION_KB', 32],
  memberRequests: ['LUDUS_MEMBER_REQUESTS', 500],
  visitorRequests: ['LUDUS_VISITOR_REQUESTS', 1000],
  breakdownBots: ['LUDUS_BREAKDOWN_BOTS', 300],
  breakdownRecords: ['LUDUS_BREAKDOWN_RECORDS', 100_000],
  repeatsAtOnce: ['LUDUS_REPEATS_AT_ONCE', 3],
  repeatsAnHour: ['LUDUS_REPEATS_AN_HOUR', 60],
} as const;

export type Quota = keyof typeof QUOTA_SETTINGS;
export type Quotas = Readonly<Record<Quota, number>>;

export function readQuotas(environment: Readonly<Record<string, string | undefined>>): Quotas {
  const entries = Object.entries(QUOTA_SETTINGS).map(([quota, [setting, standard]]) => {
    const text = environment[setting]?.trim();
    if (text && !/^[1-9]\d{0,8}$/.test(text)) {
      throw new InputError(`${setting} must be a whole number above 0, not "${text}"`);
    }
    return [quota, text ? Number(text) : standard];
  });
  return Object.fromEntries(entries) as Quotas;
}

const EXCESS: Record<Quota, (limit: string) => string> = {
  botMb: (limit) => `a bot's files may take at most ${limit} MB`,
  botFiles: (limit) => `a bot may have at most ${limit} files`,
  manifestKb: (limit) =>
    `a bot's settings and the list of its sources may take at most ${limit} KB`,
  packingMb: (limit) => `unpacking and parsing a bot may take at most ${limit} MB of memory`,
  packingSeconds: (limit) => `unpacking and parsing a bot may take at most ${limit} s of CPU time`,
  classMb: (limit) => `a class may take at most ${limit} MB, both as it is sent and once unpacked`,
  classFiles: (limit) => `a class's folder may have at most ${limit} files; send it as an archive`,
  matches: (limit) => `an evaluation may have at most ${limit} matches`,
  bots: (limit) => `an evaluation may have at most ${limit} bots`,
  listLines: (limit) => `a list may have at most ${limit} lines`,
  listLineKb: (limit) => `a line of a list may take at most ${limit} KB`,
  listMb: (limit) => `a list may take at most ${limit} MB`,
  requestKb: (limit) => `a JSON request may take at most ${limit} KB`,
  requestValues: (limit) => `a JSON request may hold at most ${limit} values`,
  openRequestsMb: (limit) =>
    `a member or an address may take a quarter of the ${limit} MB for open requests; let some end`,
  eventStreams: (limit) =>
    `a member or an address may have a tenth of the ${limit} open event streams; close some`,
  requestDepth: (limit) => `a JSON request may be at most ${limit} levels deep`,
  memberBots: (limit) => `a member may have at most ${limit} bots; delete one`,
  memberMb: (limit) => `a member's versions may take at most ${limit} MB; delete a bot`,
  memberCasesMb: (limit) =>
    `a member's books and sets of cases may take at most ${limit} MB; delete the evaluations that use one`,
  memberMatches: (limit) =>
    `a member's evaluations may hold at most ${limit} matches; ask for fewer, or delete an evaluation`,
  memberRunning: (limit) =>
    `a member's running evaluations and builds may number at most ${limit}; wait for one, or cancel it`,
  memberEvaluations: (limit) => `a member may keep at most ${limit} evaluations; delete one`,
  memberEntrants: (limit) => `a member's evaluation may have at most ${limit} bots`,
  memberLadderVersions: (limit) => `a member may enter at most ${limit} versions in one ladder`,
  memberMemoryMb: (limit) => `a member may give a bot at most ${limit} MB of memory and scratch`,
  memberMatchMb: (limit) =>
    `the bots in a member's match may have at most ${limit} MB of memory and scratch together; give each less, or seat fewer`,
  memberSlotSeconds: (limit) =>
    `a member, or all who have no token, may hold slots for at most ${limit} s a day; wait, since used time renews through the day`,
  memberMoveMs: (limit) => `a member may give a bot at most ${limit} ms for a move`,
  memberFirstMoveMs: (limit) => `a member may give a bot at most ${limit} ms for its first move`,
  memberCores: (limit) => `a member may give a bot at most ${limit} cores`,
  memberThreads: (limit) => `a member may give a bot at most ${limit} threads`,
  memberLogKb: (limit) => `a member may keep at most ${limit} KB of a bot's log for each match`,
  memberReplyKb: (limit) => `a member may allow a bot's reply at most ${limit} KB`,
  memberMatchLength: (limit) => `a member's match may have at most ${limit} plies or hands`,
  memberOptionKb: (limit) => `a member's option, such as a map, may take at most ${limit} KB`,
  memberRequests: (limit) =>
    `a member may send at most ${limit} requests in ${RATE_WINDOW_MS / 1000} s`,
  visitorRequests: (limit) =>
    `without a token, an address may send at most ${limit} requests in ${RATE_WINDOW_MS / 1000} s`,
  breakdownBots: (limit) =>
    `only an admin may filter or group the standings of more than ${limit} bots`,
  breakdownRecords: (limit) =>
    `only an admin may have more than ${limit} pairings, or scores of a game for one, rated in all groups together; keep fewer matches`,
  repeatsAtOnce: (limit) =>
    `a member, or all who have no token, may have at most ${limit} matches being played again`,
  repeatsAnHour: (limit) =>
    `a member, or all who have no token, may have at most ${limit} matches played again in an hour`,
};

const REFUSALS: Partial<Record<Quota, Refusal>> = {
  openRequestsMb: 'too-often',
  eventStreams: 'too-often',
  memberRunning: 'conflict',
  memberSlotSeconds: 'conflict',
  repeatsAtOnce: 'conflict',
  repeatsAnHour: 'conflict',
};

export const settingOf = (quota: Quota) => QUOTA_SETTINGS[quota][0];

export function quotaError(quotas: Quotas, quota: Quota): InputError {
  const excess = EXCESS[quota](quotas[quota].toLocaleString('en'));
  return new InputError(`${excess} (${settingOf(quota)})`, REFUSALS[quota] ?? 'too-large');
}

/** By its message, which is all that comes of it from a server. */
export const isQuotaError = (error: InputError, quota: Quota) =>
  error.message.endsWith(`(${settingOf(quota)})`);

export function enforceQuota(quotas: Quotas, quota: Quota, amount: number): void {
  if (amount > quotas[quota]) throw quotaError(quotas, quota);
}

/** The time for which an owner has held slots, less what had been renewed by `at`. */
export interface SlotTime {
  readonly usedMs: number;
  readonly at: number;
}

/** The slot time that is renewed in each unit of time: the whole quota in a day. */
export const slotRenewal = ({ memberSlotSeconds }: Quotas) => memberSlotSeconds / 86_400;

export function slotSecondsUsed({ usedMs, at }: SlotTime, quotas: Quotas, now = Date.now()) {
  return Math.max(0, usedMs - Math.max(0, now - at) * slotRenewal(quotas)) / 1000;
}

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/**
 * For a parsed document, before a schema sees it: a schema keeps an issue of about a kilobyte for each
 * value that is wrong. It goes level by level, since a recursive walk is what a deep document would break.
 */
export function enforceShape(document: unknown, quotas: Quotas): void {
  let values = 0;
  for (let level = [document].filter(isNested), depth = 1; level.length > 0; depth++) {
    enforceQuota(quotas, 'requestDepth', depth);
    const children = level.flatMap((value) => Object.values(value));
    enforceQuota(quotas, 'requestValues', (values += children.length));
    level = children.filter(isNested);
  }
}
