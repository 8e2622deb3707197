import type { LudusApi } from '@ludus/contracts';
import { Member, createContext } from '@ludus/evaluations';
import { Tokens, createStoredApi } from '@ludus/ludus';
import { AllowedHosts } from '@ludus/programs';
import { hash, timingSafeEqual } from 'node:crypto';
import type { CoordinatorSetup } from '../../../../services/coordinator/src/setup.ts';
import { Caller, type Identity } from './caller.ts';

const isSame = (given: string, token: string | undefined) =>
  token !== undefined &&
  timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));

/** Says who sent a request. No token is cached, so one that is revoked fails at once on every coordinator. */
export class Callers {
  private readonly tokens: Tokens;
  private readonly apis = new Map<string | undefined, LudusApi>();

  constructor(private readonly setup: CoordinatorSetup) {
    this.tokens = new Tokens(setup.store);
  }

  async identify(authorization = ''): Promise<Caller> {
    const identity = await this.identityOf(/^Bearer +(.+)$/i.exec(authorization)?.[1]);
    const { role, name } = identity;
    const member = role === 'member' && name ? new Member(name, this.setup.quotas) : undefined;
    return new Caller(this.setup, identity, member, this.apiFor(member));
  }

  private async identityOf(token: string | undefined): Promise<Identity> {
    const { adminToken, access } = this.setup;
    if (adminToken === undefined) return { role: 'admin' };
    if (token === undefined) return { role: 'visitor' };
    if (isSame(token, adminToken)) return { role: 'admin' };
    if (isSame(token, access?.workerToken)) return { role: 'worker' };
    return (await this.tokens.find(token)) ?? { role: 'visitor', hasWrongToken: true };
  }

  private apiFor(member: Member | undefined): LudusApi {
    const { store, queue, quotas, urlHosts = AllowedHosts.NONE } = this.setup;
    const api =
      this.apis.get(member?.name) ??
      createStoredApi(createContext(store, queue, quotas, { urlHosts, member }));
    this.apis.set(member?.name, api);
    return api;
  }
}
