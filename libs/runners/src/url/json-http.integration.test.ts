import { botFiles } from '#test/files.ts';
import { RULED_GAMES, bundledGame, conditionsFor } from '#test/games.ts';
import { REMEMBERING_PROCESS, serveTurns } from '#test/http-bots.ts';
import { packBot, packUrl } from '@ludus/programs';
import { Arena, readSandboxSettings } from '@ludus/runners';
import { afterAll, expect, it } from 'vitest';

const SHORT = {
  hive: { maxPlies: 12 },
  poker: { hands: 3 },
  'poker-table': { hands: 2 },
  filler: { map: 'O......\n.......\n.......\n.......\n.......\n......X\n' },
};

const packages = new Map();
const arena = new Arena({
  sandbox: readSandboxSettings({ ...process.env, LUDUS_URL_HOSTS: '127.0.0.1' }),
  readPackage: async (hash) => packages.get(hash),
});
afterAll(() => arena.close());

const botAt = (game, url) => packUrl(game, new URL(url), { protocol: 'json-http' });

/** Two matches, with the bot in every seat. */
async function play({ rules }, { hash, bytes }, request) {
  packages.set(hash, bytes);
  const conditions = conditionsFor({
    game: rules.name,
    options: SHORT[rules.name],
    moveMs: 10_000,
    ...request,
  });
  const hashes = new Array(rules.seats.min).fill(hash);
  const played = await arena.play({ conditions, hashes, seed: 1, first: 0, end: 2 });
  return played
    .map(({ replay }) => JSON.parse(replay))
    .map(({ turns, faults }) => ({ turns, faults }));
}

it.each(RULED_GAMES.map((game) => [game.rules.name, game]))(
  'in %s, one service in every seat of matches at once plays as processes do',
  async (_name, game) => {
    const files = botFiles({ 'bot.py': REMEMBERING_PROCESS });
    const expected = await play(game, await packBot(game, files, { protocol: 'json' }));
    expect(expected.flatMap(({ faults }) => faults).filter(({ gaveUp }) => !gaveUp)).toEqual([]);

    const { url, turns } = await serveTurns();
    const bot = botAt(game, url);
    expect(await Promise.all([play(game, bot), play(game, bot)])).toEqual([expected, expected]);
    // The same seeds twice, so an id that followed from a seed would repeat.
    const matches = Object.values(Object.groupBy(turns, ({ match }) => match));
    expect(matches).toHaveLength(4);
    for (const match of matches) {
      const seats = Object.values(Object.groupBy(match, ({ seat }) => seat));
      expect(seats.length).toBeGreaterThan(1);
      for (const seat of seats)
        expect(seat.map(({ sequence }) => sequence)).toEqual(seat.map((_, index) => index + 1));
    }
    expect(new Set(turns.map(({ options }) => JSON.stringify(options))).size).toBe(1);
  },
);

const connect4 = bundledGame('connect4');

it('tells of the end only a service that asks, and takes no fault from that', async () => {
  const silent = await serveTurns();
  const expected = await play(connect4, botAt(connect4, silent.url));
  expect(silent.ended).toEqual([]);

  const { url, turns, ended } = await serveTurns((response, reply, { match, seat }) =>
    response.setHeader('Ludus-Session', `${match}/${seat}`).end(reply),
  );
  expect(await play(connect4, botAt(connect4, url))).toEqual(expected);
  expect(new Set(ended)).toEqual(new Set(turns.map(({ match, seat }) => `${match}/${seat}`)));
});

it.each([
  ['crash', 'answered 500', (response) => response.writeHead(500).end()],
  ['illegal', 'expected an action in JSON', (response) => response.end('left')],
  ['illegal', 'longer than 1 KB', (response) => response.end(' '.repeat(2000))],
])('gives the fault %s: %s', async (kind, message, answer) => {
  const { url } = await serveTurns(answer);
  const [{ faults }] = await play(connect4, botAt(connect4, url), {
    replyKb: 1,
    onIllegal: 'forfeit',
  });
  expect(faults[0]).toMatchObject({ kind, message: expect.stringContaining(message) });
});

it("leaves a game's own HTTP protocol its default", () => {
  const protocolIn = (name) =>
    packUrl(bundledGame(name), new URL('http://127.0.0.1:5000'), {}).manifest.protocol;
  expect(['hive', 'chess'].map(protocolIn)).toEqual(['hanze', 'json-http']);
  expect(() => protocolIn('ugi')).toThrow('its rules are in a referee that is a program');
});
