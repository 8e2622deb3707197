import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { LudusClient } from './client.ts';

it('waits when it is told to, and sends the whole request again', async ({ onTestFinished }) => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    if (bodies.push(await text(request)) > 2) response.end('{ "version": 1 }');
    else response.writeHead(429, { 'retry-after': '0.01' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());

  const client = new LudusClient(`http://127.0.0.1:${server.address().port}`);
  const files = [{ path: 'bot.js', bytes: Buffer.from('the source') }];
  expect(await client.uploadBot({ game: 'fruitbots', files, settings: {} })).toEqual({
    version: 1,
  });
  expect(bodies).toEqual(new Array(3).fill(expect.stringContaining('the source')));
});
