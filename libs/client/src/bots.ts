import { MAX_HASHES_ASKED, type BotApi, type ErasedPackages } from '@ludus/contracts';
import type { Connection } from './connection.ts';

export interface RemoteBots extends BotApi {
  /** A version's files as a tar.gz. */
  archive(game: string, reference: string): Promise<Uint8Array>;
}

export function botsOver(connection: Connection): RemoteBots {
  return {
    latest: (query) => connection.json(['bots', 'latest'], { query }),
    versions: (game, name, query) => connection.json(['bots', game, name, 'versions'], { query }),
    build: (game, bot) => connection.json(['bots', game, bot, 'build']),
    check: (game, bot) => connection.json(['bots', game, bot, 'build'], { method: 'POST' }),
    record: (game, name, query) => connection.json(['bots', game, name, 'record'], { query }),
    playedIn: (game, name, query) =>
      connection.json(['bots', game, name, 'evaluations'], { query }),
    archive: (game, bot) => connection.bytes(['bots', game, bot, 'archive'], { patient: true }),
    delete: (game, name) =>
      connection.json(['bots', game, name], { method: 'DELETE', patient: true }),
    async erasedAmong(hashes) {
      const erased = [];
      for (let first = 0; first < hashes.length; first += MAX_HASHES_ASKED) {
        const body = { hashes: hashes.slice(first, first + MAX_HASHES_ASKED) };
        const path = ['packages', 'erased'];
        erased.push(
          ...(await connection.json<ErasedPackages>(path, { method: 'POST', body })).hashes,
        );
      }
      return erased;
    },
  };
}
