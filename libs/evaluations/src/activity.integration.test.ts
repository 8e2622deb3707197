import { recordingLogger } from '#test/backends.ts';
import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';
import { RATE_SECONDS } from '@ludus/contracts';
import { openQueue } from '@ludus/queue';
import { describe, expect, it } from 'vitest';
import { describeActivity } from './activity.ts';
import { Kinds } from './kinds/index.ts';

describe.each(SIZES)('on $name', ({ available, locate }) => {
  it.runIf(available)('says what waits, and counts each played match once', async (context) => {
    const place = await locate();
    const { store, queue, addWorker, submit, until } = await openCluster(context, place, 2);
    // As a coordinator that stored nothing itself.
    const other = place.redisUrl ? await openQueue(place.redisUrl, recordingLogger()) : queue;
    if (other !== queue) context.onTestFinished(() => other.close());
    const activity = async () =>
      describeActivity({ store, queue: other, kinds: new Kinds() }, await other.workers());

    const id = await submit(40);
    expect(await activity()).toMatchObject({
      matchesPerSecond: 0,
      evaluations: [{ id, jobs: 0, waiting: 'there are no workers' }],
    });

    const again = (job) => reportOn({ ...job, ticket: { ...job.ticket, attempt: 9 } });
    await addWorker({ work: (job) => [reportOn(job), again(job)] });
    await until(id, 'finished');
    // Windows that do not overlap, however long a busy machine took.
    const counted = async () =>
      (await activity()).history
        .filter((_, second) => second % RATE_SECONDS === 0)
        .reduce((sum, rate) => sum + rate * RATE_SECONDS, 0);
    await expect.poll(counted).toBeCloseTo(40);
    expect(await activity()).toMatchObject({ running: 0, evaluations: [] });
  });
});
