import { botFiles } from '#test/files.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { readQuotas } from '@ludus/contracts';
import { Repeats, createContext } from '@ludus/evaluations';
import { it } from 'vitest';

it("tells a worker that a judging's match may be a stranger's, also when it is played again", async (context) => {
  const { api, store, queue, ...cluster } = await openCluster(context, await SIZES[0].locate());
  const { jobs } = await cluster.addWorker();
  const files = botFiles({ 'bot.js': 'function make_move() {}' });
  await api.uploadBot({ game: 'fruitbots', files, settings: { name: 'entry' } });
  const request = { game: 'fruitbots', bots: ['entry'], against: ['builtin:random'], seed: 1 };
  const judging = await api.judge({ ...request, need: { wins: 1, games: 2 } });
  const repeats = new Repeats(createContext(store, queue, readQuotas({})));
  const exposed = () =>
    jobs.filter(({ ticket }) => ticket.kind === 'repeat').map((job) => job.exposed);

  async function repeatFirstOf(id) {
    await cluster.until(id, 'finished');
    await repeats.request(await api.getMatch(`${id}-0-0-0`), 1, undefined);
  }
  await repeatFirstOf(judging.id);
  await context.expect.poll(() => exposed().length).toBe(1);
  await repeatFirstOf(await cluster.submit(2));
  await context.expect.poll(() => exposed().length).toBe(2);
  context.expect(exposed()).toEqual([true, false]);
});
