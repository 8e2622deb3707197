import type { EvaluationSpec, Role, SlotTime, Status } from '@ludus/contracts';
import type { Generated, Kysely } from 'kysely';
import type { HealingTables } from './healing-tables.ts';

/** JSON is kept as text, and times as milliseconds since 1970, so both databases hold the same. */
export interface Tables extends HealingTables {
  packages: { hash: string; size: number; bytes: Uint8Array };
  packageParts: { hash: string; part: number; bytes: Uint8Array };

  keys: { name: 'seeds'; value: string };

  recounts: { evaluation: number };

  /** The key is the name in lower case. */
  accounts: { key: string; name: string };

  tokens: { id: string; name: string; role: Role; hash: string; createdAt: number };

  invitations: {
    id: string;
    hash: string;
    /** How many may join by it in all. */
    uses: number;
    ladder: string | null;
    createdAt: number;
    expiresAt: number;
    revoked: number;
  };

  /** Who joined by which invitation. Each row is one use of it. */
  invitees: { invitation: string; name: string; joinedAt: number };

  games: { name: string; hash: string };

  caseSets: {
    hash: string;
    owner: string;
    count: number;
    uploadedAt: number;
    /** These two are null unless it is a book. */
    source: string | null;
    inOrder: number | null;
  };

  botVersions: {
    game: string;
    name: string;
    version: number;
    hash: string;
    manifest: string;
    /** Its commit, branch and note, as JSON. */
    origin: string | null;
    /** The member who uploaded it; null for an admin. */
    owner: string | null;
    createdAt: number;
    /** Set while its bot waits to be erased. */
    deletion: number | null;
  };

  /** What a worker said when it last built a version. */
  botBuilds: {
    game: string;
    name: string;
    version: number;
    broken: number;
    checkedAt: number;
    output: string;
  };

  /** The spec's entrants again, to be searched by bot. */
  entries: {
    evaluation: number;
    entrant: number;
    game: string;
    /** Registered; or `builtin:NAME` or `deleted:NUMBER`, with version 0. */
    name: string;
    version: number;
    /** What the evaluation calls it. */
    label: string;
    hash: string;
    /** The evaluation's. */
    kind: EvaluationSpec['kind'];
  };

  evaluations: {
    /** Short, for the tables with a row per match. */
    number: Generated<number>;
    id: string;
    game: string;
    spec: string;
    status: Status;
    error: string | null;
    /** The entrant that the error of a rejected one is about. */
    culprit: number | null;
    /** Why none of its matches is being played, as a scheduler last found. */
    waiting: string | null;
    planned: number;
    played: number;
    reused: Generated<number>;
    /** Results that were taken out, whether or not they have been played again. */
    voided: Generated<number>;
    /** Rises with every transaction on it, so that a scheduler reads only those that have changed. */
    revision: Generated<number>;
    /** A short list, as JSON. */
    setAside: string | null;
    /** For a kind that steers by its results: small JSON, since every transaction reads it. */
    state: string | null;
    summary: string;
    /** 1 when results or a change of status have outdated the summary. */
    stale: number;
    cancelAt: number | null;
    idempotencyKey: string | null;
    requestHash: string;
    /** The member who started it; null for an admin. */
    owner: string | null;
    createdAt: number;
  };

  pairings: {
    evaluation: number;
    pairing: number;
    /** Indices into the spec's entrants. */
    members: string;
    samples: number;
    /** Every sample below it is either stored or under a lease. */
    nextSample: number;
    samplesPlayed: number;
    sampleMs: number | null;
    tally: string | null;
    setup: string | null;
    /** Equal for pairings whose samples are the same matches. Null if they must not be reused. */
    identity: string | null;
    /** The member that comes first in the identity. */
    shift: number;
  };

  /** `pairings.members` again, to be searched by entrant. */
  pairingMembers: { evaluation: number; entrant: number; pairing: number; member: number };

  /** The sample that a line of a list became. The tag is JSON. */
  listLines: {
    evaluation: number;
    pairing: number;
    sample: number;
    line: number;
    seed: number;
    optionSet: number;
    tag: string;
    /** How many lines of its pairing have its seed and options. */
    alike: number;
  };

  /** Apart from the lines that share them, as an option may be a whole map. */
  listOptions: { evaluation: number; optionSet: number; options: string };

  ladders: {
    name: string;
    evaluation: number;
    deadline: number | null;
    /** For each member. */
    entries: number | null;
    rules: string | null;
    /** The id of an evaluation, which may have been deleted since. */
    final: string | null;
    /** 0 if members may not play each other's bots. */
    practice: Generated<number>;
  };

  /** Why an entrant was set aside. Kept out of the state, as a compiler may have much to say. */
  ladderProblems: { evaluation: number; entrant: number; problem: string };

  /** The ratings, as JSON, when so many matches had been played. */
  ladderHistory: { evaluation: number; matches: number; at: number; ratings: string };

  leases: {
    id: string;
    evaluation: number;
    /** Null for a check of bots, which comes before any batch. Its range, if any, is of entrants. */
    pairing: number | null;
    firstSample: number;
    samples: number;
    attempt: number;
    failures: number;
    /** 1 while its job should be in the queue. */
    issued: number;
    issuedAt: number;
    /** When to look whether an issued job still exists; when an unissued one may go out. */
    deadline: number;
    /** The lane of the queue that its job last went to. */
    lane: string;
    /** JSON, whose meaning is the scheduling library's. */
    history: string | null;
  };

  results: {
    evaluation: number;
    pairing: number;
    sample: number;
    rotation: number;
    seed: number;
    turns: number;
    actionHash: string;
    chanceHash: string;
    seats: string;
    /** A bit for each member of the pairing that ranked below another. */
    losers: number;
    /** The schema requires this and `losers`, but searches read `resultMarks`. */
    faulted: number;
    worker: string;
    attempt: number;
    /** The game's own, as JSON. Those of the seats are in `seats`. */
    attributes: string | null;
  };

  /** The columns of one batch, until they are sealed with others'. column-table.ts explains both. */
  looseColumns: { evaluation: number; pairing: number; firstSample: number; segment: string };

  /** `name` and `source` are as in the next. */
  attributeKeys: { evaluation: number; source: number; name: string };

  resultColumns: {
    evaluation: number;
    /** An attribute's key, after `:` if it is a seat's. Or `#` and the name of a column that every segment has. */
    name: string;
    segment: number;
    /** The entrant whose log it came from, or else -1. */
    source: number;
    cells: string;
  };

  /** An index of `results`, which result-marks.ts explains. */
  resultMarks: {
    evaluation: number;
    entrant: number;
    pairing: number;
    block: number;
    rival: number;
    result: string;
    /** The kind of the entrant's; `other` if only another seat had one; else empty. */
    fault: string;
    /** A bit for each sample of the block. */
    samples: number;
  };

  /** One row for each distinct sample, so that copies are told apart as they arrive. */
  fingerprints: { evaluation: number; pairing: number; fingerprint: string };

  /** Its job is issued as a lease's is. */
  repeats: Pick<Tables['leases'], 'attempt' | 'issued' | 'issuedAt' | 'deadline' | 'history'> & {
    id: string;
    evaluation: number;
    matchId: string;
    fromTurn: number;
    caller: string;
    lane: string;
    /** That its job takes. */
    slots: number;
    requestedAt: number;
    status: 'waiting' | 'played' | 'failed' | 'dropped';
    /** Its result as JSON, or why it failed. */
    outcome: string;
    file: Uint8Array | null;
  };

  /** One row for each stored batch. */
  replays: { evaluation: number; pairing: number; firstSample: number; file: Uint8Array };

  /** One row for each bot that waits to be erased, or has left results behind. */
  deletions: {
    /** It makes the bot's anonymous name, and is never used twice. */
    number: Generated<number>;
    game: string;
    /** Null once the bot is erased. */
    name: string | null;
    /** The member whose bot it was, and the one who deleted it; null for an admin. */
    owner: string | null;
    deleter: string | null;
    requestedAt: number;
    /** 1 if, with this one, its owner's unerased deleted bots were larger than a member's storage. */
    overQuota: number;
  };

  /** So that a worker can learn which of its builds to discard, however long it was away. */
  erasedPackages: { hash: string };

  /** One row, for SQLite: whether a pass over its file is still to begin, and how far one under way has to go. */
  scrubbing: { wanted: number; pagesLeft: number | null };

  /** Apart from any evaluation, so that deleting one frees none. */
  slotTime: SlotTime & { owner: string };

  /** One row: up to when slot time has been counted, and as JSON whose turn it is. */
  slotMeter: { at: number; leads: string };
}

export type Engine = 'sqlite' | 'postgres';

export interface Database {
  readonly engine: Engine;
  readonly sql: Kysely<Tables>;
}

/** With what each engine does in its own way, outside any transaction. */
export interface OpenDatabase extends Database {
  /** Whether its disk can take more. */
  readonly hasRoom: () => Promise<boolean>;
  /** Reads all of SQLite's file, and describes the first damage. PostgreSQL's files are its server's. */
  readonly findDamage?: () => Promise<string | undefined>;
  /** Empties SQLite's log, or says that another process is using it. */
  readonly truncateLog?: () => Promise<boolean>;
}
