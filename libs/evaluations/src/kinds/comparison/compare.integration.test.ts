import { Hypotheses, allPages } from '@ludus/contracts';
import { describe, test } from 'vitest';
import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';

const request = (more) => ({
  game: 'fruitbots',
  candidate: 'builtin:planner',
  baseline: 'builtin:nearest',
  test: Hypotheses.parse({}),
  seed: 1,
  fresh: true,
  ...more,
});

/** `edit` changes each result, and is given its job and sample. */
const editing = (edit) => (job) => {
  const report = reportOn(job);
  report.results?.forEach((result, index) =>
    edit(result, job, job.firstSample + (index >> 1), index % 2),
  );
  return [report];
};

function letWin(result, rotation, member) {
  result.seats.forEach((seat, index) => (seat.rank = (index + rotation) % 2 === member ? 1 : 2));
}

describe.concurrent.each(SIZES.filter(({ available }) => available))('on $name', ({ locate }) => {
  test('a slow first sample holds the verdict back, and changes nothing in it', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await locate());
    let [hold, release] = [undefined, undefined];
    const work = async (job) => {
      if (job.firstSample === 0) await hold;
      return [reportOn(job)];
    };
    await cluster.addWorker({ work });
    const prompt = await cluster.until((await cluster.api.compare(request())).id, 'finished');
    const { comparison, digest } = prompt.summary;
    expect(comparison).toMatchObject({ verdict: 'stronger', copies: 0 });
    expect(prompt.played).toBeLessThan(prompt.spec.maxMatches);
    expect(comparison.counts[0] + comparison.counts[4]).toBe(comparison.matches / 2);

    hold = new Promise((resolve) => (release = resolve));
    const { id } = await cluster.api.compare(request({ maxMatches: 2000 }));
    await expect
      .poll(async () => (await cluster.api.getProgress(id)).played)
      .toBeGreaterThan(2 * comparison.matches);
    expect(await cluster.api.getProgress(id)).toMatchObject({
      status: 'running',
      test: { llr: 0 },
    });
    release();
    const late = await cluster.until(id, 'finished');
    expect(late.summary).toMatchObject({ comparison, digest, matches: comparison.matches });
    await cluster.afterTick();
    expect((await cluster.queue.depths()).waitingJobs).toBe(0);
    expect((await cluster.api.resume(id, {})).summary).toEqual(late.summary);
  });

  test('copies alone never make a bot stronger, and a test that gets nothing else gives up', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await locate());
    await cluster.addWorker({
      work: editing((result, _job, _sample, rotation) => {
        letWin(result, rotation, 0);
        result.actionHash = '0';
      }),
    });
    for (const [maxMatches, matches] of [
      [undefined, 402],
      [599, 600],
    ]) {
      const { summary } = await cluster.until(
        (await cluster.api.compare(request({ maxMatches }))).id,
        'finished',
      );
      expect(summary.comparison).toMatchObject({
        verdict: 'inconclusive',
        matches,
        copies: matches - 2,
        distinct: 1,
        counts: [0, 0, 0, 0, matches / 2],
        provisional: true,
      });
      expect(summary.standings[0].wins).toBe(matches);
      expect(summary.comparison.llr).toBeGreaterThan(summary.comparison.upperBound);
    }
  });

  test('the upper bound counts from the thirtieth different sample on', async (context) => {
    const cluster = await openCluster(context, await locate());
    await cluster.addWorker({
      work: editing((result, _job, sample, rotation) => {
        letWin(result, rotation, 0);
        result.actionHash = Math.floor(sample / 10).toString(16);
      }),
    });
    const { summary } = await cluster.until((await cluster.api.compare(request())).id, 'finished');
    context
      .expect(summary.comparison)
      .toMatchObject({ verdict: 'stronger', distinct: 30, matches: 2 * 291 });
  });

  test('one loss, repeated, ends the test however long that takes', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await locate());
    await cluster.addWorker({
      work: editing((result, { bots }, _sample, rotation) => {
        letWin(result, rotation, bots[0].name === 'planner' ? 1 : 0);
        result.actionHash = '0';
      }),
    });
    for (const against of [[], ['builtin:random']]) {
      const { id } = await cluster.api.compare(
        request({ against, test: Hypotheses.parse({ elo1: 2 }) }),
      );
      const { comparison } = (await cluster.until(id, 'finished')).summary;
      expect(comparison).toMatchObject({ verdict: 'not-stronger', distinct: 1, candidateScore: 0 });
      expect(comparison.matches).toBeGreaterThan(402);
    }
  });

  test('against opponents, finds whom the candidate stopped beating, and on which seeds', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await locate());
    const wins = {
      'planner a': () => true,
      'nearest a': (sample) => sample % 4 === 0,
      'planner b': (sample) => sample % 3 > 0,
      'nearest b': () => true,
      'planner c': (sample) => sample % 2 === 0,
      'nearest c': (sample) => sample % 2 === 0,
    };
    await cluster.addWorker({
      work: editing((result, { bots }, sample, rotation) =>
        letWin(result, rotation, wins[`${bots[0].name} ${bots[1].name}`](sample) ? 0 : 1),
      ),
    });
    const against = ['a', 'b', 'c'].map((name) => ({ bot: 'builtin:random', name }));
    const { id, summary } = await cluster.until(
      (await cluster.api.compare(request({ against }))).id,
      'finished',
    );
    const { verdict, opponents, matches } = summary.comparison;
    expect([verdict, ...opponents.map(({ change }) => change)]).toEqual([
      'stronger',
      'better',
      'worse',
      'unclear',
    ]);

    const regressions = [];
    for await (const page of allPages((query) =>
      cluster.api.listRegressions(id, { ...query, limit: 3 }),
    ))
      regressions.push(...page);
    const seeds = Array.from({ length: matches / 12 }, (_, seed) => seed).filter(
      (seed) => seed % 3 === 0,
    );
    expect(regressions).toEqual(
      seeds.flatMap((seed) =>
        [0, 1].map((rotation) => ({
          opponent: 'b',
          seed,
          seat: rotation + 1,
          match: `${id}-2-${seed}-${rotation}`,
          baselineMatch: `${id}-3-${seed}-${rotation}`,
        })),
      ),
    );
  });
});
