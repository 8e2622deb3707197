import {
  InputError,
  parseBotReference,
  type BotVersion,
  type CallerInfo,
  type Entrant,
  type Evaluation,
  type EvaluationProgress,
  type LudusApi,
} from '@ludus/contracts';
import type { Member } from '@ludus/evaluation';
import type { CoordinatorSetup } from '../setup.ts';
import { Sight } from './sight.ts';

export interface Identity {
  readonly role: CallerInfo['role'];
  readonly name?: string;
  readonly hasWrongToken?: true;
}

export const forbidden = (message: string) => new InputError(message, 'forbidden');

const keyOf = ({ game, name, hash }: Pick<BotVersion, 'game' | 'name' | 'hash'>) =>
  `${hash} ${game} ${name}`;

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

  /**
   * Which of a game's bots the caller may look into. Both name and content must be the caller's: another
   * member may upload the same files, or take the name of a bot that was deleted.
   */
  async insightInto(game: string): Promise<(bot: Pick<Entrant, 'bot' | 'hash'>) => boolean> {
    if (!this.member) return () => this.isAdmin;
    const { versions } = await this.ownUploads();
    return ({ bot, hash }) =>
      versions.has(keyOf({ game, name: parseBotReference(bot).name, hash }));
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

  /** Members' names are for admins alone. */
  async withOwners(versions: BotVersion[]): Promise<BotVersion[]> {
    if (!this.isAdmin || versions.length === 0) return versions;
    const rows = await this.setup.store.accounts.ownersOf(versions.map(({ name }) => name));
    const owners = new Map(rows.map(({ game, name, owner }) => [`${game} ${name}`, owner]));
    return versions.map((version) => ({
      ...version,
      owner: owners.get(`${version.game} ${version.name}`) ?? undefined,
    }));
  }

  async requireEvaluation(id: string): Promise<void> {
    if (this.isAdmin) return;
    const { owner } = await this.api.getProgress(id);
    if (owner === undefined || owner !== this.name)
      throw forbidden(`evaluation ${id} is not yours`);
  }

  /** Of an evaluation, by its id. */
  async sightOf(id: string): Promise<Sight> {
    const row = this.member && (await this.setup.store.evaluations.find('id', id));
    return this.sightWith(row?.game ?? '', row?.spec.entrants, row?.owner);
  }

  async sightOfLadder(name: string): Promise<Sight> {
    const id = this.member && (await this.setup.store.ladders.find(name.trim().toLowerCase()));
    return this.sightOf(id ?? '');
  }

  /** As much of it as the caller may see. */
  async shown(evaluation: Evaluation): Promise<Evaluation> {
    const { game, spec, owner } = evaluation;
    return (await this.sightWith(game, spec.entrants, owner)).evaluation(evaluation);
  }

  async shownProgress<Full extends EvaluationProgress>(progress: Full): Promise<Full> {
    const { id, game, status, owner } = progress;
    // Only a rejection's error is about the bots, and a list would have to read each row's.
    const sight = await (status === 'rejected'
      ? this.sightOf(id)
      : this.sightWith(game, [], owner));
    return sight.progress(progress);
  }

  private async sightWith(game: string, entrants: readonly Entrant[] = [], owner?: string | null) {
    if (this.isAdmin) return Sight.ALL;
    if (!this.member) return Sight.NONE;
    const sees = await this.insightInto(game);
    return new Sight(new Map(entrants.map((bot) => [bot.name, sees(bot)])), owner === this.name);
  }

  private ownUploads() {
    const read = async () => {
      const rows = this.member ? await this.setup.store.accounts.uploadsOf(this.member.name) : [];
      return { versions: new Set(rows.map(keyOf)), hashes: new Set(rows.map(({ hash }) => hash)) };
    };
    return (this.uploads ??= read());
  }
}
