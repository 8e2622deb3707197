import { openLadder, play } from '#test/ladders.ts';
import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';
import { it } from 'vitest';

const starved = ({ ticket, control }) => ({
  ...{ kind: 'failed', ticket, worker: 'stand-in', code: 'starved', error: 'too busy' },
  stage: control ? 'proven' : 'play',
});

it('stops at a sample that stays starved, and plays it under its number when resumed', async (context) => {
  const cluster = await openCluster(context, await SIZES[0].locate());
  const { expect } = context;
  let isBusy = true;
  const holdsIt = (job) => job.firstSample <= 7 && 7 < job.firstSample + job.samples;
  const { jobs } = await cluster.addWorker({
    work: (job) => [isBusy && holdsIt(job) ? starved(job) : reportOn(job)],
  });
  const id = await cluster.submit(40);
  const stopped = await cluster.until(id, 'failed');
  expect(stopped.error).toBe('too busy');
  expect(stopped.summary.setAside).toBeUndefined();
  expect(jobs.filter(holdsIt).map(({ alone }) => alone)).toEqual([
    undefined,
    undefined,
    true,
    true,
  ]);

  isBusy = false;
  await cluster.api.resume(id, {});
  expect((await cluster.until(id, 'finished')).played).toBe(40);
  const { items } = await cluster.api.listMatches(id, { limit: 100 });
  expect(items.map(({ sample }) => sample)).toEqual(
    [...Array(40).keys()].map((match) => match >> 1),
  );
});

it('lets a ladder wait for a quieter time', async (context) => {
  let failures = 0;
  const isFirst = ({ kind, firstSample }) => kind !== 'check' && firstSample === 0;
  const work = (job) => (isFirst(job) && failures++ < 4 ? [starved(job)] : play(job));
  const { rested } = await openLadder(context, SIZES[0], ['e100', 'e200'], { work });
  context.expect((await rested()).problem).toBeUndefined();
  context.expect(failures).toBeGreaterThan(4);
});
