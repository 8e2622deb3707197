import { InputError, hasEnded, type CallerInfo, type LudusApi } from '@ludus/contracts';
import { findSuccessor, type Context } from '@ludus/evaluations';
import { createStoredApi } from '../stored-api.ts';
import { Visibility, type Subject, type VersionKey } from './visibility.ts';

export interface AccessRules {
  /** Without it, everyone is an admin. */
  readonly adminToken: string | undefined;
  /** A worker's token that needs no row in the store. */
  readonly workerToken?: string | undefined;
  /** Of standings and replays; `public` by default. */
  readonly reading?: 'public' | 'token' | undefined;
  /** The server listens beyond loopback. */
  readonly exposed: boolean;
}

export interface Identity {
  readonly role: CallerInfo['role'];
  readonly name?: string;
  readonly hasWrongToken?: true;
}

/** A `reader` is a member, or anyone without a token while reading is public. An admin is in every audience. */
export type Audience = CallerInfo['role'] | 'reader';

type Methods = Record<string, (...args: never[]) => Promise<unknown>>;

export const forbidden = (message: string) => new InputError(message, 'forbidden');

const keyOf = ({ game, name, hash }: VersionKey) => `${hash} ${game} ${name}`;

/** Whoever sent one request, and what is theirs. It never leaves this folder, since it reaches all that is stored. */
export class Caller {
  /** What is stored through it is the caller's, within a member's quotas. It checks nothing else. */
  readonly stored: LudusApi;
  readonly isAdmin: boolean;
  private uploads: Promise<{ versions: Set<string>; hashes: Set<string> }> | undefined;

  constructor(
    readonly identity: Identity,
    readonly context: Context,
    readonly rules: AccessRules,
  ) {
    this.stored = createStoredApi(context);
    this.isAdmin = identity.role === 'admin';
  }

  get mayRead(): boolean {
    const { role } = this.identity;
    return role === 'visitor' ? this.rules.reading !== 'token' : role !== 'worker';
  }

  isIn(audience: readonly Audience[]): boolean {
    if (this.isAdmin || audience.includes(this.identity.role)) return true;
    return this.mayRead && audience.includes('reader');
  }

  /** For what the caller's role does not allow. */
  refusal(): InputError {
    const { role, hasWrongToken } = this.identity;
    if (role === 'worker') return forbidden('a worker token only fetches bots and games');
    if (role !== 'visitor') return forbidden('only an admin may do this');
    const wrong = hasWrongToken ? ', and the one given is wrong or revoked' : '';
    return new InputError(`this needs a token${wrong}`, 'unauthorized');
  }

  /** To anyone outside the audience, each of the methods only refuses. */
  allow<Given extends Methods>(audience: readonly Audience[], methods: Given): Given {
    if (this.isIn(audience)) return methods;
    const refuse: Methods[string] = () => Promise.reject(this.refusal());
    return Object.fromEntries(Object.keys(methods).map((name) => [name, refuse])) as Given;
  }

  /** The content itself, under any name. */
  async hasUploaded(hash: string): Promise<boolean> {
    return (await this.loadUploads()).hashes.has(hash);
  }

  /** A name is its member's, even if an admin has added versions. */
  async requireBot({ game, name }: Omit<VersionKey, 'hash'>): Promise<void> {
    if (this.isAdmin) return;
    const owners = await this.context.store.accounts.ownersOf([name]);
    if (!owners.some((bot) => bot.game === game && bot.owner === this.identity.name))
      throw forbidden(`"${name}" is not your bot`);
  }

  /** Of bots, and of what is no evaluation's own. */
  async visibility(subject?: Subject): Promise<Visibility> {
    const { versions } = await this.loadUploads();
    const hasUploaded = (version: VersionKey) => versions.has(keyOf(version));
    const name = this.context.member?.name;
    return new Visibility({ isAdmin: this.isAdmin, name, hasUploaded }, subject);
  }

  /** Of an evaluation, by its id. */
  async visibilityOf(id: string): Promise<Visibility> {
    const { store, kinds } = this.context;
    const row = this.isAdmin ? undefined : await store.evaluations.find('id', id);
    if (!row) return this.visibility();
    // A tuning's closing comparison goes on from the same seed.
    const closing = await findSuccessor(store, await kinds.open(store, row));
    return this.visibility({ ...row, hasEnded: hasEnded(row) && hasEnded(closing ?? row) });
  }

  private loadUploads() {
    const { store, member } = this.context;
    const load = async () => {
      const rows = member ? await store.accounts.uploadsOf(member.name) : [];
      return { versions: new Set(rows.map(keyOf)), hashes: new Set(rows.map(({ hash }) => hash)) };
    };
    return (this.uploads ??= load());
  }
}
