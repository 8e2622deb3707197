import { Arena, readSandboxSettings } from '@ludus/runners';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { sidesOf } from './arena.ts';
import { bundledGame, conditionsFor } from './games.ts';

export const hive = bundledGame('hive');

/** A Hive match of eight plies, in which these moves are legal: each side lays a row away from the other. */
export const SHORT_MATCH = { openingPlies: 0, maxPlies: 8 };
export const ROW_MOVES = [...'QQAAAAAA'].map((bug, ply) =>
  JSON.stringify(['play', bug, `${ply % 2 ? (ply + 1) / 2 : -ply / 2},0`]),
);

/** A bot on loopback, until the test ends. `answer` gets the response, the right reply, the ply and the request. */
export async function serveRows(answer = (response, reply) => response.end(reply)) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const ply = JSON.parse(await text(request)).move_number;
    requests.push(request);
    answer(response, ROW_MOVES[ply], ply, request);
  });
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, stop };
}

/** An arena for packed Hive bots, to be closed by the caller. */
export function hiveArena(environment) {
  const packages = new Map();
  const doubts = [];
  const arena = new Arena({
    sandbox: readSandboxSettings({ ...process.env, ...environment }),
    readPackage: async (hash) => packages.get(hash),
    onDoubt: (reason) => doubts.push(reason),
  });
  const add = ({ hash, bytes }) => packages.set(hash, bytes) && hash;
  const conditionsOf = (request) =>
    conditionsFor({ game: 'hive', options: SHORT_MATCH, ...request });

  /** One sample at most. In each match, `mine` is what the first bot did, and `theirs` the second. */
  async function play(bots, { count = 1, signal, ...request } = {}) {
    const range = { hashes: bots.map(add), seed: 1, first: 0, end: count };
    return (await arena.play({ ...range, conditions: conditionsOf(request) }, signal)).map(sidesOf);
  }
  return { arena, doubts, play, check: (bot) => arena.check(conditionsOf(), add(bot)) };
}
