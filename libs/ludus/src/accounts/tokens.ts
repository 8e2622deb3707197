import {
  InputError,
  accountKey,
  type ClassList,
  type PageQuery,
  type TokenApi,
  type TokenInfo,
  type TokenRequest,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { hash, randomBytes } from 'node:crypto';
import { readClassList } from './class-list.ts';

const PREFIX = 'ludus_';

/** A token has 160 random bits, so its hash needs no salt and need not be slow. */
const hashOf = (token: string) => hash('sha256', token);

export class Tokens implements TokenApi {
  constructor(private readonly store: Store) {}

  /** All or none. */
  async create({ names, role, replace }: TokenRequest) {
    const keys = new Set<string>();
    for (const name of names) {
      if (keys.has(accountKey(name))) {
        throw new InputError(
          `"${name}" is there twice, and two people of one name would share their bots; tell them apart`,
        );
      }
      keys.add(accountKey(name));
    }
    return this.store.transaction(async ({ accounts }) => {
      const tokens = [];
      for (const given of names) {
        const name = await accounts.open(given);
        if (replace) await accounts.deleteTokens('name', name);
        // The letter keeps a spreadsheet from reading an id as a number.
        const id = `t${randomBytes(6).toString('hex')}`;
        const token = PREFIX + randomBytes(20).toString('hex');
        const info = await accounts.addToken({ id, name, role, hash: hashOf(token) });
        tokens.push({ ...info, token });
      }
      return { tokens };
    });
  }

  async namesIn({ text, column }: ClassList) {
    return { names: await readClassList(text, column) };
  }

  list(query: PageQuery) {
    return this.store.accounts.listTokens(query);
  }

  async revoke(id: string): Promise<void> {
    if (!(await this.store.accounts.deleteTokens('id', id)))
      throw new InputError('no token has that id', 'not-found');
  }

  async find(token: string): Promise<TokenInfo | undefined> {
    return token.startsWith(PREFIX) ? this.store.accounts.findToken(hashOf(token)) : undefined;
  }
}
