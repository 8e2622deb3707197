import {
  InputError,
  accountKey,
  type ClassList,
  type NewToken,
  type PageQuery,
  type Role,
  type TokenApi,
  type TokenInfo,
  type TokenRequest,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { readClassList } from './class-list.ts';
import { hashOf, makeId, makeSecret } from './secrets.ts';

const PREFIX = 'ludus_';

/** For an account that exists, by the name as it is stored. */
export async function issueToken(store: Store, name: string, role: Role): Promise<NewToken> {
  const token = makeSecret(PREFIX);
  const info = await store.accounts.addToken({ id: makeId('t'), name, role, hash: hashOf(token) });
  return { ...info, token };
}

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
    return this.store.transaction(async (store) => {
      const tokens = [];
      for (const given of names) {
        const name = await store.accounts.open(given);
        if (replace) await store.accounts.deleteTokens('name', name);
        tokens.push(await issueToken(store, name, role));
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
