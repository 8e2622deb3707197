import {
  InputError,
  MAX_HASHES_ASKED,
  ServiceError,
  type BotApi,
  type BotUpload,
  type BotVersion,
  type CallerInfo,
  type ClusterInfo,
  type ClusterQuery,
  type CsvQuery,
  type ErasedPackages,
  type Evaluation,
  type GameInfo,
  type GameVersion,
  type LadderApi,
  type LudusApi,
  type Page,
  type PlayedRepeat,
  type Repeat,
  type TokenApi,
  type WorkerApi,
} from '@ludus/contracts';
import { Connection, type Request } from './connection.ts';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const HOUR_MS = 3_600_000;

/** A browser's files are blobs, which need not be read into memory. */
type Upload = Omit<BotUpload, 'files'> & {
  readonly files: readonly { readonly path: string; readonly bytes: Uint8Array | Blob }[];
};

function formOf({ game, files, settings, url, updateBotOf = [], origin }: Upload): FormData {
  const form = new FormData();
  for (const [field, values] of Object.entries({ game, ...settings, updateBotOf })) {
    for (const value of [values].flat()) form.append(field, value);
  }
  for (const [field, value] of Object.entries<string | true | undefined>({ url, ...origin }))
    if (value !== undefined) form.append(field, String(value));
  for (const { path, bytes } of files)
    form.append('file', bytes instanceof Blob ? bytes : new Blob([new Uint8Array(bytes)]), path);
  return form;
}

function formOfFile(name: string, bytes: Uint8Array): FormData {
  const form = new FormData();
  form.append('file', new Blob([new Uint8Array(bytes)]), name);
  return form;
}

interface RemoteBots extends BotApi {
  /** A version's files as a tar.gz. */
  archive(game: string, reference: string): Promise<Uint8Array>;
}

const PATIENT: Request = { patient: true };
const post = (body?: object): Request => ({ method: 'POST', body, patient: true });
const DELETE: Request = { method: 'DELETE', patient: true };

/** The API of a server, over REST. Where `LudusApi` has a call, it gives the types. */
export class LudusClient implements LudusApi {
  private readonly rest: Connection;

  constructor(server: string, token?: string) {
    this.rest = new Connection(server, token);
  }

  addGame(packed: Uint8Array): Promise<GameVersion> {
    return this.rest.json(['games'], post(formOfFile('game', packed)));
  }

  /** The bundled ones too. */
  async describeGames(): Promise<GameInfo[]> {
    return (await this.rest.json<Page<GameInfo>>(['games'])).items;
  }

  async listGames(): Promise<GameVersion[]> {
    return (await this.describeGames()).flatMap(({ hash, outline }) =>
      hash && outline ? { hash, outline } : [],
    );
  }

  async findGame(reference: string): Promise<GameVersion> {
    const { hash, outline } = await this.rest.json<GameInfo>(['games', reference]);
    if (hash && outline) return { hash, outline };
    throw new InputError(`this Ludus lacks the server's bundled game ${reference}; upgrade it`);
  }

  readGameScript: LudusApi['readGameScript'] = (game) =>
    this.rest.json(['games', game, 'script'], PATIENT);

  addCases: LudusApi['addCases'] = (files) => {
    const body = new FormData();
    for (const { path, bytes } of files)
      body.append('file', new Blob([new Uint8Array(bytes)]), path);
    return this.rest.json(['cases'], post(body));
  };

  addBook: LudusApi['addBook'] = (packed, query) =>
    this.rest.json(['books'], { ...post(formOfFile('book', packed)), query });
  findBook: LudusApi['findBook'] = (query) => this.rest.json(['books'], { query });

  uploadBot = (upload: Upload) => this.rest.json<BotVersion>(['bots'], post(formOf(upload)));
  listBots: LudusApi['listBots'] = (query) => this.rest.json(['bots'], { query });
  findBot: LudusApi['findBot'] = (game, bot) => this.rest.json(['bots', game, bot]);
  readPackage: LudusApi['readPackage'] = (hash, query) =>
    this.rest.bytes(['packages', hash], { query, patient: true });

  readonly bots: RemoteBots = {
    latest: (query) => this.rest.json(['bots', 'latest'], { query }),
    versions: (game, name, query) => this.rest.json(['bots', game, name, 'versions'], { query }),
    build: (game, bot) => this.rest.json(['bots', game, bot, 'build']),
    check: (game, bot) => this.rest.json(['bots', game, bot, 'build'], { method: 'POST' }),
    record: (game, name, query) => this.rest.json(['bots', game, name, 'record'], { query }),
    playedIn: (game, name, query) => this.rest.json(['bots', game, name, 'evaluations'], { query }),
    archive: (game, bot) => this.rest.bytes(['bots', game, bot, 'archive'], PATIENT),
    delete: (game, name) => this.rest.json(['bots', game, name], DELETE),
    erasedAmong: async (hashes) => {
      const erased = [];
      for (let first = 0; first < hashes.length; first += MAX_HASHES_ASKED) {
        const body = { hashes: hashes.slice(first, first + MAX_HASHES_ASKED) };
        const path = ['packages', 'erased'];
        erased.push(
          ...(await this.rest.json<ErasedPackages>(path, { method: 'POST', body })).hashes,
        );
      }
      return erased;
    },
  };

  submit: LudusApi['submit'] = (body, key) => this.start([], body, key);
  judge: LudusApi['judge'] = (body, key) => this.start(['judge'], body, key);
  compare: LudusApi['compare'] = (body, key) => this.start(['compare'], body, key);
  tune: LudusApi['tune'] = (body, key) => this.start(['tune'], body, key);
  submitList: LudusApi['submitList'] = (query, lines, key) =>
    this.start(['list'], lines, key, query);

  private start(path: string[], body: object, key?: string, query?: Request['query']) {
    const headers = key === undefined ? undefined : { 'idempotency-key': key };
    return this.rest.json<Evaluation>(['evaluations', ...path], { ...post(body), query, headers });
  }

  listEvaluations: LudusApi['listEvaluations'] = (query) =>
    this.rest.json(['evaluations'], { query });
  getEvaluation: LudusApi['getEvaluation'] = (id) => this.rest.json(['evaluations', id], PATIENT);
  getProgress: LudusApi['getProgress'] = (id) => this.rest.json(['evaluations', id, 'progress']);
  /** The text of its server-sent events. */
  openEvents = (id: string, signal: AbortSignal) =>
    this.rest.text(['evaluations', id, 'events'], signal);
  listVerdicts: LudusApi['listVerdicts'] = (id, query) =>
    this.rest.json(['evaluations', id, 'verdicts'], { query, patient: true });
  /** The text of a `SubmissionsLine` on each line. */
  uploadClass = (game: string, body: FormData, signal: AbortSignal) =>
    this.rest.text(['submissions'], signal, { method: 'POST', query: { game }, body });
  readMarks = (id: string) => this.rest.bytes(['evaluations', id, 'marks.csv'], PATIENT);
  /** It is made as it is read, which may take longer than any other answer. */
  readFeedback = (id: string) =>
    this.rest.bytes(['evaluations', id, 'feedback.zip'], {}, AbortSignal.timeout(HOUR_MS));
  listRegressions: LudusApi['listRegressions'] = (id, query) =>
    this.rest.json(['evaluations', id, 'regressions'], { query, patient: true });
  getBreakdown: LudusApi['getBreakdown'] = (id, query) =>
    this.rest.json(['evaluations', id, 'standings'], { query, patient: true });
  listAttributes: LudusApi['listAttributes'] = (id) =>
    this.rest.json(['evaluations', id, 'attributes'], PATIENT);
  cancel: LudusApi['cancel'] = (id) => this.rest.json(['evaluations', id, 'cancel'], post());
  resume: LudusApi['resume'] = (id, body) =>
    this.rest.json(['evaluations', id, 'resume'], { method: 'POST', body });
  deleteEvaluation = (id: string) => this.rest.call(['evaluations', id], DELETE);

  listMatches: LudusApi['listMatches'] = (id, query) =>
    this.rest.json(['evaluations', id, 'matches'], { query, patient: true });
  readStandingsCsv = (of: 'evaluations' | 'ladders', name: string) =>
    this.rest.bytes([of, name, 'standings.csv'], PATIENT);
  readMatchesCsv = (id: string, query: CsvQuery) =>
    this.rest.bytes(['evaluations', id, 'matches.csv'], { query, patient: true });
  getMatch: LudusApi['getMatch'] = (id) => this.rest.json(['matches', id]);
  getReplay: LudusApi['getReplay'] = (id) => this.rest.json(['matches', id, 'replay']);
  getLogs: LudusApi['getLogs'] = (id) => this.rest.json(['matches', id, 'logs']);

  /** Has a worker play the match again, and waits for it. */
  async playAgain(id: string, fromTurn: number, signal?: AbortSignal): Promise<PlayedRepeat> {
    const path = ['matches', id, 'repeat'];
    const request = { query: { fromTurn }, patient: true };
    let repeat = await this.rest.json<Repeat>(path, { ...request, method: 'POST' });
    for (let ms = FIRST_PAUSE_MS; repeat.status === 'waiting'; ms *= 1.3) {
      await new Promise((resolve) => setTimeout(resolve, Math.min(ms, LONGEST_PAUSE_MS)));
      signal?.throwIfAborted();
      repeat = await this.rest.json<Repeat>(path, request);
    }
    if (repeat.status === 'played') return repeat;
    throw new ServiceError(`the match could not be played again: ${repeat.error}`);
  }

  submitFinal: LudusApi['submitFinal'] = (ladder, body) =>
    this.rest.json(['ladders', ladder, 'final'], post(body));

  readonly ladders: LadderApi = {
    create: (body) => this.rest.json(['ladders'], post(body)),
    list: (query) => this.rest.json(['ladders'], { query }),
    get: (name) => this.rest.json(['ladders', name], PATIENT),
    record: (name, bot) => this.rest.json(['ladders', name, 'bots', bot], PATIENT),
    crossTable: (name) => this.rest.json(['ladders', name, 'cross-table'], PATIENT),
    history: (name, query) =>
      this.rest.json(['ladders', name, 'history'], { query, patient: true }),
    join: (name, body) => this.rest.json(['ladders', name, 'join'], post(body)),
    retire: (name, body) => this.rest.json(['ladders', name, 'retire'], post(body)),
    edit: (name, terms) => this.rest.json(['ladders', name, 'edit'], post(terms)),
    rules: (name) => this.rest.json(['ladders', name, 'rules'], PATIENT),
    pause: (name) => this.rest.json(['ladders', name, 'pause'], post()),
    resume: (name, goal) => this.rest.json(['ladders', name, 'resume'], post(goal)),
    rebuild: (name) => this.rest.json(['ladders', name, 'rebuild'], post()),
    delete: (name) => this.rest.call(['ladders', name], DELETE),
  };

  getCaller = () => this.rest.json<CallerInfo>(['me']);

  readonly tokens: TokenApi = {
    create: (body) => this.rest.json(['tokens'], post(body)),
    namesIn: (body) => this.rest.json(['tokens', 'names'], { method: 'POST', body }),
    list: (query) => this.rest.json(['tokens'], { query }),
    revoke: (id) => this.rest.call(['tokens', id], { method: 'DELETE' }),
  };

  readonly invitations: LudusApi['invitations'] = {
    create: (body) => this.rest.json(['invitations'], post(body)),
    list: (query) => this.rest.json(['invitations'], { query }),
    revoke: (id) => this.rest.call(['invitations', id], DELETE),
    check: (body) => this.rest.json(['invitations', 'check'], { method: 'POST', body }),
    accept: (body) => this.rest.json(['invitations', 'accept'], post(body)),
  };

  getCluster = (query?: ClusterQuery) => this.rest.json<ClusterInfo>(['cluster'], { query });
  listWorkers = async () => (await this.getCluster()).workers;

  readonly workers: WorkerApi = {
    list: () => this.rest.json(['workers']),
    void: (name, body) => this.rest.json(['workers', name, 'void'], post(body)),
  };
}
