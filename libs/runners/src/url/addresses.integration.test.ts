// The network's failures are injected. Nothing here leaves the loopback interface.

import { hive, hiveArena, serveRows } from '#test/http-bots.ts';
import { InputError, ServiceError } from '@ludus/contracts';
import { packUrl, parseBotUrl } from '@ludus/programs';
import dgram from 'node:dgram';
import dns from 'node:dns/promises';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';

const HOST = 'bot.example';
const LOOPBACK = [{ address: '127.0.0.1', family: 4 }];
/** The address to which the machine is made to have no route. */
const UNROUTED = '127.0.0.2';

const errorOf = (code) => Object.assign(new Error(code), { code });
const failing = (code) => () => Promise.reject(errorOf(code));

/** How the bot's name, other names and connections fare. A test changes it as it goes. */
let network;

beforeEach(() => {
  network = { bot: async () => LOOPBACK, others: failing('ENOTFOUND'), unrouted: [UNROUTED] };
  vi.spyOn(dns, 'lookup').mockImplementation((host) =>
    host === HOST ? network.bot() : network.others(),
  );
  const { connect } = net.Socket.prototype;
  vi.spyOn(net.Socket.prototype, 'connect').mockImplementation(function (...given) {
    if (!network.connect) return connect.apply(this, given);
    this.connecting = true;
    setImmediate(() => this.destroy(errorOf(network.connect)));
    return this;
  });
  const { connect: route } = dgram.Socket.prototype;
  vi.spyOn(dgram.Socket.prototype, 'connect').mockImplementation(function (port, address) {
    if (!network.unrouted.includes(address)) return route.call(this, port, address);
    setImmediate(() => this.emit('error', errorOf('ENETUNREACH')));
  });
});
afterEach(() => vi.restoreAllMocks());

/** A bot that takes a new connection for each move. `change` is made to the network at its third ply. */
async function open(change = {}) {
  const { port } = await serveRows((response, reply, ply) => {
    if (ply === 2) Object.assign(network, change);
    response.setHeader('connection', 'close').end(reply);
  });
  const { arena, play, check } = hiveArena({ LUDUS_URL_HOSTS: `127.0.0.1 ${UNROUTED}` });
  onTestFinished(() => arena.close());
  const bot = packUrl(hive, parseBotUrl(`http://${HOST}:${port}`), {});
  const faults = async (request) =>
    (await play([bot, bot], request)).flatMap(({ replay }) => replay.faults);
  return { faults, check: () => check(bot) };
}

it.each([
  ['its resolver is down', { bot: failing('EAI_AGAIN'), others: failing('EAI_AGAIN') }],
  ['it has no route', { bot: async () => [{ address: UNROUTED, family: 4 }] }],
  ...['ENETUNREACH', 'EADDRNOTAVAIL', 'EMFILE', 'ENOBUFS'].map((code) => [
    `it gets ${code}`,
    { connect: code },
  ]),
])('a worker blames no bot when %s', async (_name, trouble) => {
  const { faults, check } = await open();
  Object.assign(network, trouble);
  await expect(faults()).rejects.toThrow(ServiceError);
  await expect(check()).rejects.toThrow(ServiceError);
});

it.each([
  ['its route', { connect: 'ENETUNREACH', unrouted: ['127.0.0.1'] }],
  ['its last free port', { connect: 'EADDRNOTAVAIL' }],
])('a worker that loses %s in the middle of a match blames no bot', async (_name, change) => {
  await expect((await open(change)).faults()).rejects.toThrow(ServiceError);
});

it("does not charge a slow resolver to a bot's time", async () => {
  network.bot = () => sleep(1100, LOOPBACK);
  expect(await (await open()).faults({ moveMs: 1000 })).toEqual([]);
});

it.each(['ENOTFOUND', 'EAI_AGAIN'])(
  'a name that alone gives %s is the fault of its bot',
  async (code) => {
    const { faults, check } = await open();
    network.bot = failing(code);
    await expect(check()).rejects.toThrow(InputError);
    expect(await faults()).toMatchObject([{ kind: 'crash', turn: 1 }]);
  },
);

it.each([
  ['fails', failing('EAI_AGAIN')],
  ['leads where there is no route', async () => [{ address: UNROUTED, family: 4 }]],
  ['leads to a forbidden address', async () => [{ address: '127.0.0.3', family: 4 }]],
])('a bot whose name suddenly %s plays on, and in the next match too', async (_name, bot) => {
  const { faults } = await open({ bot, others: failing('EAI_AGAIN') });
  expect(await faults({ count: 2 })).toEqual([]);
});

it.each(['ENETUNREACH', 'EHOSTUNREACH'])(
  'a bot whose router answers %s in the middle of a match loses it',
  async (connect) => {
    expect(await (await open({ connect })).faults()).toMatchObject([{ kind: 'crash', turn: 4 }]);
  },
);
