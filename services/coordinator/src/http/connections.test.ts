import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { drainable, trackConnections } from './connections.ts';

/** A server with one request under way, which the test answers. */
async function busyServer() {
  const server = createServer();
  trackConnections(server);
  const drain = drainable(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const answer = fetch(url);
  answer.catch(() => undefined);
  const [, response] = await once(server, 'request');
  return { url, drain, answer, response };
}

it('answers a request under way, takes no other, and sends the client elsewhere', async () => {
  const { url, drain, answer, response } = await busyServer();
  let drained = false;
  const draining = drain(Infinity).then(() => (drained = true));
  await expect(fetch(url)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  expect(drained).toBe(false);

  response.end('stored');
  await draining;
  expect((await answer).headers.get('connection')).toBe('close');
  expect(await (await answer).text()).toBe('stored');
});

it('does not wait for a stream', async () => {
  const { drain, response } = await busyServer();
  response.write('event');
  await drain(Infinity);
  expect(response.writableEnded).toBe(false);
});

it('gives up on a request that outlasts the grace', async () => {
  const { drain, response } = await busyServer();
  await drain(50);
  expect(response.headersSent).toBe(false);
});
