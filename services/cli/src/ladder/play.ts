import type { GoalChange, Ladder } from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../exit-status.ts';
import type { PlayFlags } from '../flags.ts';
import { onInterrupt } from '../interrupt.ts';
import { withArena } from '../../../../libs/ludus/src/playing/local-arena.ts';
import { startLocalCluster } from '../local-cluster.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { StepBar } from '../views/step-bar.ts';
import { withWorkspace, type Workspace } from '../../../../libs/ludus/src/workspace.ts';
import { fetchLadder } from './place.ts';
import { showLadder } from '../commands/ladder/views.ts';

const POLL_MS = 200;

/** Until the ladder stops, the time is up, or Ctrl-C. */
async function watch({ api, local }: Workspace, start: Ladder, { maxTime = Infinity }: PlayFlags) {
  const interruption = new AbortController();
  onInterrupt(() => {
    interruption.abort();
    process.exitCode = EXIT.interrupted;
  });
  const bar = new StepBar('matches played');
  const stranded = local ? undefined : start.bots.find(({ activity }) => activity === 'no-worker');
  if (stranded) bar.warn(`${stranded.reason}; waiting for one ("ludus worker")`);
  try {
    while (!interruption.signal.aborted && performance.now() < maxTime) {
      await sleep(POLL_MS);
      local?.failure.throwIfAborted();
      const { status, played } = await api.getProgress(start.evaluation);
      bar.update(played - start.matches);
      if (status !== 'running') return;
    }
  } finally {
    bar.stop();
  }
}

export async function play(given: string, flags: PlayFlags & GoalChange): Promise<void> {
  const settings = readSettings(flags);
  const { name } = await fetchLadder(given, flags);
  const goal = { precision: flags.precision, budget: flags.budget };
  await withWorkspace(settings, 'play', async (workspace) => {
    const { api, local } = workspace;
    const start = await api.ladders.resume(name, goal);
    // A server's ladder is everyone's, so it plays on when the watching ends.
    if (!local) await watch(workspace, start, flags);
    else {
      await withArena(api, settings, async (arena) => {
        arena.warnOfRisk();
        const { evaluation } = start;
        const stop = startLocalCluster(local, arena, { evaluation, slots: settings.jobs });
        try {
          await watch(workspace, start, flags);
          // Unless it rests, this pauses it.
          await api.cancel(evaluation);
        } finally {
          await stop();
        }
      });
    }
    showLadder(await api.ladders.get(name), flags);
  });
}
