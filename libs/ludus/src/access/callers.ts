import type { EvaluationProgress, Quotas } from '@ludus/contracts';
import {
  BotRegistry,
  Evaluations,
  Member,
  createContext,
  type Context,
  type Kinds,
} from '@ludus/evaluations';
import { AllowedHosts } from '@ludus/programs';
import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { hash, timingSafeEqual } from 'node:crypto';
import { Tokens } from '../accounts/tokens.ts';
import { accountMethods } from './accounts.ts';
import { botMethods } from './bots.ts';
import { Caller, type AccessRules, type Audience, type Identity } from './caller.ts';
import { caseMethods } from './cases.ts';
import { clusterMethods } from './cluster.ts';
import { evaluationMethods } from './evaluations.ts';
import { gameMethods } from './games.ts';
import { invitationMethods } from './invitations.ts';
import { judgingMethods } from './judgings.ts';
import { ladderMethods } from './ladders.ts';
import { matchMethods } from './matches.ts';

export interface Backend {
  readonly store: Store;
  readonly queue: Queue;
  readonly quotas: Quotas;
  /** The one of the process, with its catalog of games. */
  readonly kinds: Kinds;
  /** Of bots behind URLs; none by default. */
  readonly urlHosts?: AllowedHosts;
}

/** All that one caller can do. Each method checks access, and builds its answer from a table in `answers`. */
const apiOf = (caller: Caller) => ({
  identity: caller.identity,
  /** Lets a server refuse a request before it works on it. */
  require(audience: readonly Audience[]): void {
    if (!caller.isIn(audience)) throw caller.refusal();
  },
  accounts: accountMethods(caller),
  invitations: invitationMethods(caller),
  games: gameMethods(caller),
  cases: caseMethods(caller),
  bots: botMethods(caller),
  evaluations: evaluationMethods(caller),
  judgings: judgingMethods(caller),
  matches: matchMethods(caller),
  ladders: ladderMethods(caller),
  cluster: clusterMethods(caller),
});

export type CallerApi = ReturnType<typeof apiOf>;

const isSame = (given: string, token: string | undefined) =>
  token !== undefined &&
  timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));

/** Says who sent a request. No token is cached, so one that is revoked fails at once on every coordinator. */
export class Callers {
  private readonly context: Context;
  private readonly urlHosts: AllowedHosts;

  constructor(
    { store, queue, quotas, kinds, urlHosts = AllowedHosts.NONE }: Backend,
    private readonly rules: AccessRules,
  ) {
    this.context = createContext(store, queue, quotas, { urlHosts, kinds });
    this.urlHosts = urlHosts;
  }

  /** By the request's Authorization header. */
  async identify(authorization = ''): Promise<CallerApi> {
    const identity = await this.identityOf(/^Bearer +(.+)$/i.exec(authorization)?.[1]);
    return apiOf(new Caller(identity, this.contextOf(identity), this.rules));
  }

  /** Once for all who watch an evaluation. Each may have it only through their own `showProgress`. */
  readProgress(id: string): Promise<EvaluationProgress> {
    return new Evaluations(this.context).progress(id);
  }

  private async identityOf(token: string | undefined): Promise<Identity> {
    const { adminToken, workerToken } = this.rules;
    if (adminToken === undefined) return { role: 'admin' };
    if (token === undefined) return { role: 'visitor' };
    if (isSame(token, adminToken)) return { role: 'admin' };
    if (isSame(token, workerToken)) return { role: 'worker' };
    const stored = await new Tokens(this.context.store).find(token);
    return stored ?? { role: 'visitor', hasWrongToken: true };
  }

  private contextOf({ role, name }: Identity): Context {
    if (role !== 'member' || !name) return this.context;
    const { store, quotas } = this.context;
    const member = new Member(name, quotas);
    return { ...this.context, member, bots: new BotRegistry(store, quotas, this.urlHosts, member) };
  }
}
