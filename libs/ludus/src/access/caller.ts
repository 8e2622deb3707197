import {
  InputError,
  hasEnded,
  type BotVersion,
  type CallerInfo,
  type EvaluationProgress,
  type LudusApi,
  type Match,
} from '@ludus/contracts';
import { Evaluations, createContext, type Member } from '@ludus/evaluations';
import type { CoordinatorSetup } from '../../../../services/coordinator/src/setup.ts';
import { Visibility, type Subject, type VersionKey } from './visibility.ts';

export interface Identity {
  readonly role: CallerInfo['role'];
  readonly name?: string;
  readonly hasWrongToken?: true;
}

export const forbidden = (message: string) => new InputError(message, 'forbidden');

export function requireSeat({ id, seats }: Match, visibility: Visibility): void {
  if (!seats.some(({ bot }) => visibility.seesBot(bot)))
    throw forbidden(`none of your bots played in match ${id}`);
}

const keyOf = ({ game, name, hash }: VersionKey) => `${hash} ${game} ${name}`;

/** Whoever sent one request, and what is theirs. The guard has checked the role already. */
export class Caller {
  readonly role: Identity['role'];
  readonly name: string | undefined;
  readonly isAdmin: boolean;
  private uploads: Promise<{ versions: Set<string>; hashes: Set<string> }> | undefined;

  constructor(
    private readonly setup: CoordinatorSetup,
    private readonly identity: Identity,
    private readonly member: Member | undefined,
    /** What is stored through it is the caller's, within a member's quotas. It checks nothing else. */
    readonly api: LudusApi,
  ) {
    this.role = identity.role;
    this.name = identity.name;
    this.isAdmin = identity.role === 'admin';
  }

  get mayRead(): boolean {
    if (this.role === 'visitor') return this.setup.access?.reading !== 'token';
    return this.role !== 'worker';
  }

  lackOfToken(): InputError {
    const wrong = this.identity.hasWrongToken ? ', and the one given is wrong or revoked' : '';
    return new InputError(`this needs a token${wrong}`, 'unauthorized');
  }

  async describe(): Promise<CallerInfo> {
    if (this.identity.hasWrongToken) throw this.lackOfToken();
    const { role, name = null, mayRead, setup } = this;
    const open = setup.adminToken === undefined;
    return { role, name, open, mayRead, bots: [], ...(await this.member?.describe(setup.store)) };
  }

  /** The content itself, under any name. */
  async hasUploaded(hash: string): Promise<boolean> {
    return (await this.ownUploads()).hashes.has(hash);
  }

  async requireVersion(version: BotVersion): Promise<void> {
    if (this.isAdmin || (await this.ownUploads()).versions.has(keyOf(version))) return;
    throw forbidden(`${version.name}@${version.version} is not your bot`);
  }

  /** A name is its member's, even if an admin has added versions. */
  async requireBot({ game, name }: Pick<BotVersion, 'game' | 'name'>): Promise<void> {
    if (this.isAdmin) return;
    const owners = await this.setup.store.accounts.ownersOf([name]);
    if (!owners.some((bot) => bot.game === game && bot.owner === this.name))
      throw forbidden(`"${name}" is not your bot`);
  }

  /** Only an admin's answer has them, so no one else's costs the query. */
  async withOwners<Version extends BotVersion>(versions: Version[]): Promise<Version[]> {
    if (!this.isAdmin || versions.length === 0) return versions;
    const rows = await this.setup.store.accounts.ownersOf(versions.map(({ name }) => name));
    const owners = new Map(rows.map(({ game, name, owner }) => [`${game} ${name}`, owner]));
    return versions.map((version) => ({
      ...version,
      owner: owners.get(`${version.game} ${version.name}`) ?? undefined,
    }));
  }

  /** By their anonymous names. */
  async ownDeletedBots(game: string): Promise<Set<string>> {
    const owners = await this.setup.store.deletions.owners(game);
    return new Set([...owners].flatMap(([bot, owner]) => (owner === this.name ? bot : [])));
  }

  async requireEvaluation(id: string): Promise<void> {
    if (this.isAdmin) return;
    const { owner } = await this.api.getProgress(id);
    if (owner === undefined || owner !== this.name)
      throw forbidden(`evaluation ${id} is not yours`);
  }

  /** Of bots, and of what is no evaluation's own. */
  async visibility(subject?: Subject): Promise<Visibility> {
    const { versions } = await this.ownUploads();
    const hasUploaded = (version: VersionKey) => versions.has(keyOf(version));
    const name = this.member?.name;
    return new Visibility({ isAdmin: this.isAdmin, name, hasUploaded }, subject);
  }

  /** Of an evaluation, by its id. */
  async visibilityOf(id: string): Promise<Visibility> {
    const { store } = this.setup;
    const row = this.isAdmin ? undefined : await store.evaluations.find('id', id);
    if (!row) return this.visibility();
    // A tuning's closing comparison goes on from the same seed.
    const closing = await new Evaluations(
      createContext(store, this.setup.queue, this.setup.quotas),
    ).findSuccessor(id);
    const { spec, owner } = row;
    return this.visibility({ spec, owner, hasEnded: hasEnded(row) && hasEnded(closing ?? row) });
  }

  async visibilityOfLadder(name: string): Promise<Visibility> {
    const id = await this.setup.store.ladders.find(name.trim().toLowerCase());
    return id === undefined ? this.visibility() : this.visibilityOf(id);
  }

  /** Only its error is about its bots, so a poll or a list need not read every evaluation's. */
  visibilityOfProgress({ id, error }: EvaluationProgress): Promise<Visibility> {
    return error === null ? this.visibility() : this.visibilityOf(id);
  }

  private ownUploads() {
    const read = async () => {
      const rows = this.member ? await this.setup.store.accounts.uploadsOf(this.member.name) : [];
      return { versions: new Set(rows.map(keyOf)), hashes: new Set(rows.map(({ hash }) => hash)) };
    };
    return (this.uploads ??= read());
  }
}
