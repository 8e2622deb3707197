import type {
  BotQuery,
  BotUpload,
  BotVersion,
  CallerInfo,
  ClusterInfo,
  ClusterQuery,
  CompareRequest,
  Evaluation,
  EvaluationListing,
  EvaluationProgress,
  EvaluationRequest,
  GameInfo,
  GameVersion,
  JudgeRequest,
  LadderApi,
  ListRequest,
  LudusApi,
  Match,
  MatchQuery,
  OwnGameScript,
  Page,
  PageQuery,
  PlayedRepeat,
  PublicReplay,
  Regression,
  ResumeRequest,
  TokenApi,
  TuneRequest,
  Verdict,
  WorkerApi,
  WorkerInfo,
} from '@ludus/contracts';
import { InputError } from '@ludus/contracts';
import type { LogEntry } from '@ludus/match';
import { botsOver, type RemoteBots } from './bots.ts';
import { Connection } from './connection.ts';
import { laddersOver } from './ladders.ts';
import { playAgainOver } from './repeats.ts';
import { tokensOver } from './tokens.ts';
import { workersOver } from './workers.ts';

/** A browser's files are blobs, which need not be read into memory. */
type Upload = Omit<BotUpload, 'files'> & {
  readonly files: readonly { readonly path: string; readonly bytes: Uint8Array | Blob }[];
};

function formOf({ game, files, settings, url, updateBotOf = [] }: Upload): FormData {
  const form = new FormData();
  for (const [field, values] of Object.entries({ game, ...settings, updateBotOf })) {
    for (const value of [values].flat()) form.append(field, value);
  }
  if (url !== undefined) form.append('url', url);
  for (const { path, bytes } of files)
    form.append('file', bytes instanceof Blob ? bytes : new Blob([new Uint8Array(bytes)]), path);
  return form;
}

/** The API of a server, over REST. */
export class LudusClient implements LudusApi {
  readonly bots: RemoteBots;
  readonly ladders: LadderApi;
  readonly tokens: TokenApi;
  readonly workers: WorkerApi;
  private readonly connection: Connection;

  constructor(server: string, token?: string) {
    this.connection = new Connection(server, token);
    this.bots = botsOver(this.connection);
    this.ladders = laddersOver(this.connection);
    this.tokens = tokensOver(this.connection);
    this.workers = workersOver(this.connection);
  }

  addGame(packed: Uint8Array): Promise<GameVersion> {
    const body = new FormData();
    body.append('file', new Blob([new Uint8Array(packed)]), 'game');
    return this.connection.json(['games'], { method: 'POST', body, patient: true });
  }

  /** The bundled ones too. */
  async describeGames(): Promise<GameInfo[]> {
    return (await this.connection.json<Page<GameInfo>>(['games'])).items;
  }

  async listGames(): Promise<GameVersion[]> {
    return (await this.describeGames()).flatMap(({ hash, outline }) =>
      hash && outline ? { hash, outline } : [],
    );
  }

  async findGame(reference: string): Promise<GameVersion> {
    const { hash, outline } = await this.connection.json<GameInfo>(['games', reference]);
    if (hash && outline) return { hash, outline };
    throw new InputError(`this Ludus lacks the server's bundled game ${reference}; upgrade it`);
  }

  readGameScript(reference: string): Promise<OwnGameScript> {
    return this.connection.json(['games', reference, 'script'], { patient: true });
  }

  uploadBot(upload: Upload): Promise<BotVersion> {
    return this.connection.json(['bots'], { method: 'POST', body: formOf(upload), patient: true });
  }

  listBots(query: BotQuery): Promise<Page<BotVersion>> {
    return this.connection.json(['bots'], { query });
  }

  findBot(game: string, reference: string): Promise<BotVersion> {
    return this.connection.json(['bots', game, reference]);
  }

  readPackage(hash: string): Promise<Uint8Array> {
    return this.connection.bytes(['packages', hash], { patient: true });
  }

  submit(body: EvaluationRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(['evaluations'], body, idempotencyKey);
  }

  judge(body: JudgeRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(['evaluations', 'judge'], body, idempotencyKey);
  }

  compare(body: CompareRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(['evaluations', 'compare'], body, idempotencyKey);
  }

  tune(body: TuneRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(['evaluations', 'tune'], body, idempotencyKey);
  }

  submitList(
    query: ListRequest,
    ndjson: AsyncIterable<Uint8Array>,
    key?: string,
  ): Promise<Evaluation> {
    return this.start(['evaluations', 'list'], ndjson, key, query);
  }

  listEvaluations(query: PageQuery): Promise<Page<EvaluationListing>> {
    return this.connection.json(['evaluations'], { query });
  }

  getEvaluation(id: string): Promise<Evaluation> {
    return this.connection.json(['evaluations', id], { patient: true });
  }

  getProgress(id: string): Promise<EvaluationProgress> {
    return this.connection.json(['evaluations', id, 'progress']);
  }

  /** The text of its server-sent events. */
  openEvents(id: string, signal: AbortSignal): Promise<ReadableStream<string>> {
    return this.connection.text(['evaluations', id, 'events'], signal);
  }

  listVerdicts(id: string, query: PageQuery): Promise<Page<Verdict>> {
    return this.connection.json(['evaluations', id, 'verdicts'], { query, patient: true });
  }

  listRegressions(id: string, query: PageQuery): Promise<Page<Regression>> {
    return this.connection.json(['evaluations', id, 'regressions'], { query, patient: true });
  }

  cancel(id: string): Promise<Evaluation> {
    return this.connection.json(['evaluations', id, 'cancel'], { method: 'POST', patient: true });
  }

  resume(id: string, body: ResumeRequest): Promise<Evaluation> {
    return this.connection.json(['evaluations', id, 'resume'], { method: 'POST', body });
  }

  async deleteEvaluation(id: string): Promise<void> {
    await this.connection.bytes(['evaluations', id], { method: 'DELETE', patient: true });
  }

  listMatches(evaluation: string, query: MatchQuery): Promise<Page<Match>> {
    return this.connection.json(['evaluations', evaluation, 'matches'], { query, patient: true });
  }

  readMatchesCsv(evaluation: string, query: Omit<MatchQuery, 'limit'>): Promise<Uint8Array> {
    const path = ['evaluations', evaluation, 'matches.csv'];
    return this.connection.bytes(path, { query, patient: true });
  }

  getMatch(id: string): Promise<Match> {
    return this.connection.json(['matches', id]);
  }

  getReplay(id: string): Promise<PublicReplay> {
    return this.connection.json(['matches', id, 'replay']);
  }

  getLogs(id: string): Promise<readonly LogEntry[]> {
    return this.connection.json(['matches', id, 'logs']);
  }

  playAgain(id: string, fromTurn: number, signal?: AbortSignal): Promise<PlayedRepeat> {
    return playAgainOver(this.connection, id, fromTurn, signal);
  }

  getCaller(): Promise<CallerInfo> {
    return this.connection.json(['me']);
  }

  getCluster(query: ClusterQuery = {}): Promise<ClusterInfo> {
    return this.connection.json(['cluster'], { query });
  }

  async listWorkers(): Promise<WorkerInfo[]> {
    return (await this.getCluster()).workers;
  }

  private start(
    path: readonly string[],
    body: object,
    key?: string,
    query?: ListRequest,
  ): Promise<Evaluation> {
    const headers = key === undefined ? undefined : { 'idempotency-key': key };
    return this.connection.json(path, { method: 'POST', query, body, headers, patient: true });
  }
}
