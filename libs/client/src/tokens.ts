import type { TokenApi } from '@ludus/contracts';
import type { Connection } from './connection.ts';

export function tokensOver(connection: Connection): TokenApi {
  return {
    create: (body) => connection.json(['tokens'], { method: 'POST', body, patient: true }),
    namesIn: (body) => connection.json(['tokens', 'names'], { method: 'POST', body }),
    list: (query) => connection.json(['tokens'], { query }),
    async revoke(id) {
      await connection.bytes(['tokens', id], { method: 'DELETE' });
    },
  };
}
