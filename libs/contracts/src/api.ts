import type { LogEntry } from '@ludus/match';
import * as z from 'zod';
import type { TokenApi } from './access.ts';
import type { InvitationApi } from './invitations.ts';
import type { AttributeKeys } from './attributes.ts';
import type { BotApi } from './bot-records.ts';
import { ClusterActivity } from './activity.ts';
import type { BotFile, BotQuery, BotUpload, BotVersion, ByteRange } from './bots.ts';
import type { Breakdown, BreakdownQuery } from './breakdowns.ts';
import type { CompareRequest, Regression } from './comparisons.ts';
import type { Book, BookQuery, Cases } from './conditions.ts';
import type { FinalRequest } from './contests.ts';
import type {
  Evaluation,
  EvaluationListing,
  EvaluationProgress,
  EvaluationRequest,
  JudgeRequest,
  ResumeRequest,
  Verdict,
} from './evaluations.ts';
import { GameOutline, type GameVersion, type OwnGameScript } from './games.ts';
import type { LadderApi } from './ladders.ts';
import type { ListRequest } from './match-lists.ts';
import type { Match, MatchQuery, PublicReplay } from './matches.ts';
import type { Page, PageQuery } from './paging.ts';
import type { TuneRequest } from './tuning.ts';
import type { WorkerApi } from './worker-records.ts';
import { WorkerInfo } from './workers.ts';

export const API_PREFIX = 'api/v1';

export const GameInfo = z.object({
  name: z.string(),
  hash: z.string().optional().describe("Of a user's own game"),
  summary: z.string(),
  rulesVersion: z.int(),
  seats: z.object({ min: z.int(), max: z.int() }),
  defaults: z.object({ moveMs: z.int(), memoryMb: z.int(), onIllegal: z.string() }),
  options: z.array(
    z.object({
      name: z.string(),
      summary: z.string(),
      values: z.string(),
      default: z.union([z.string(), z.number(), z.boolean(), z.null()]),
    }),
  ),
  protocols: z.array(z.object({ name: z.string(), summary: z.string() })),
  urlProtocols: z
    .array(z.string())
    .describe('Those that a bot behind a URL may speak, its default first'),
  engines: z.literal(true).optional().describe('Its bots can be given nodes, a depth and a book'),
  needsReferee: z.literal(true).optional().describe('A request must name its `referee`'),
  builtinBots: z.array(z.object({ name: z.string(), summary: z.string() })),
  outline: GameOutline.optional().describe("Of a user's own game: its settings as it gives them"),
});
export type GameInfo = z.infer<typeof GameInfo>;

export const ClusterInfo = z.object({
  workers: z.array(WorkerInfo),
  activity: ClusterActivity.optional(),
  exposed: z.boolean().describe('The server listens beyond loopback'),
  authorized: z
    .boolean()
    .describe(
      "This request's token, or lack of one, may read every bot's source, as a worker must",
    ),
});
export type ClusterInfo = z.infer<typeof ClusterInfo>;

/** RFC 9457. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
});
export type Problem = z.infer<typeof Problem>;

/** Everything that the command line asks, of a local store or of a server alike. */
export interface LudusApi {
  /** These four are about users' own games. */
  addGame(packed: Uint8Array): Promise<GameVersion>;
  listGames(): Promise<GameVersion[]>;
  findGame(reference: string): Promise<GameVersion>;
  readGameScript(reference: string): Promise<OwnGameScript>;

  /** A request's `cases` may then be its hash. */
  addCases(files: readonly BotFile[]): Promise<Cases>;
  /** And its `book` the hash of this. The caller can find it again without packing its file anew. */
  addBook(packed: Uint8Array, query: BookQuery): Promise<Book>;
  findBook(query: BookQuery): Promise<Book>;

  uploadBot(upload: BotUpload): Promise<BotVersion>;
  listBots(query: BotQuery): Promise<Page<BotVersion>>;
  findBot(game: string, reference: string): Promise<BotVersion>;
  readPackage(hash: string, range?: ByteRange): Promise<Uint8Array>;
  readonly bots: BotApi;

  submit(request: EvaluationRequest, idempotencyKey?: string): Promise<Evaluation>;
  judge(request: JudgeRequest, idempotencyKey?: string): Promise<Evaluation>;
  compare(request: CompareRequest, idempotencyKey?: string): Promise<Evaluation>;
  tune(request: TuneRequest, idempotencyKey?: string): Promise<Evaluation>;
  /** A tournament of a ladder's entries, as they stood at its deadline. */
  submitFinal(ladder: string, request: FinalRequest): Promise<Evaluation>;
  /** `ndjson` has a `ListedMatch` on each line. */
  submitList(
    request: ListRequest,
    ndjson: AsyncIterable<Uint8Array>,
    idempotencyKey?: string,
  ): Promise<Evaluation>;
  listEvaluations(query: PageQuery): Promise<Page<EvaluationListing>>;
  getEvaluation(id: string): Promise<Evaluation>;
  getProgress(id: string): Promise<EvaluationProgress>;
  listVerdicts(id: string, query: PageQuery): Promise<Page<Verdict>>;
  listRegressions(id: string, query: PageQuery): Promise<Page<Regression>>;
  getBreakdown(id: string, query: BreakdownQuery): Promise<Breakdown>;
  listAttributes(id: string): Promise<AttributeKeys>;
  cancel(id: string): Promise<Evaluation>;
  resume(id: string, request: ResumeRequest): Promise<Evaluation>;
  deleteEvaluation(id: string): Promise<void>;

  readonly ladders: LadderApi;
  readonly tokens: TokenApi;
  readonly invitations: InvitationApi;

  listMatches(evaluation: string, query: MatchQuery): Promise<Page<Match>>;
  getMatch(id: string): Promise<Match>;
  getReplay(id: string): Promise<PublicReplay>;
  getLogs(id: string): Promise<readonly LogEntry[]>;

  /** Fails when the queue cannot be reached. */
  listWorkers(): Promise<WorkerInfo[]>;
  readonly workers: WorkerApi;
}
