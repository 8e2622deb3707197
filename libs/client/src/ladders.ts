import type { LadderApi } from '@ludus/contracts';
import type { Connection } from './connection.ts';

export function laddersOver(connection: Connection): LadderApi {
  const post = <Value>(path: readonly string[], body?: object) =>
    connection.json<Value>(['ladders', ...path], { method: 'POST', body, patient: true });
  return {
    create: (request) => post([], request),
    list: (query) => connection.json(['ladders'], { query }),
    get: (name) => connection.json(['ladders', name], { patient: true }),
    record: (name, bot) => connection.json(['ladders', name, 'bots', bot], { patient: true }),
    crossTable: (name) => connection.json(['ladders', name, 'cross-table'], { patient: true }),
    history: (name, query) =>
      connection.json(['ladders', name, 'history'], { query, patient: true }),
    join: (name, request) => post([name, 'join'], request),
    retire: (name, request) => post([name, 'retire'], request),
    pause: (name) => post([name, 'pause']),
    resume: (name, goal) => post([name, 'resume'], goal),
    rebuild: (name) => post([name, 'rebuild']),
    async delete(name) {
      await connection.bytes(['ladders', name], { method: 'DELETE', patient: true });
    },
  };
}
