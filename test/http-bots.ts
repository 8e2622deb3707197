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

/** Its choice depends on how much it has been told in this match. `serveTurns` makes the same. */
export const REMEMBERING_PROCESS = `import json, sys
told = 0
for line in sys.stdin:
    turn = json.loads(line)
    told += 1 + turn["seat"] + len(turn["events"]) + len(turn["view"])
    print(json.dumps(turn["legal"][told % len(turn["legal"])]), flush=True)
`;

/** A `json-http` bot on loopback, until the test ends. `answer` gets the response, the right reply and the turn. */
export async function serveTurns(answer = (response, reply) => response.end(reply)) {
  const [turns, ended, memory] = [[], [], {}];
  const server = createServer(async (request, response) => {
    if (request.method === 'DELETE') {
      ended.push(request.headers['ludus-session']);
      return response.destroy();
    }
    const turn = JSON.parse(await text(request));
    const { match, seat, events, view, legal } = turn;
    const key = `${match} ${seat}`;
    memory[key] = (memory[key] ?? 0) + 1 + seat + events.length + Object.keys(view).length;
    turns.push(turn);
    answer(response, JSON.stringify(legal[memory[key] % legal.length]), turn);
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, turns, ended };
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
