// Loaded only once a command needs the library, so that --help and the commands without a store stay quick.

import { openLudus } from '@ludus/ludus';
import type { CallOptions, OpenOptions, Progress } from '@ludus/ludus/requests';
import { setFlagsFromString } from 'node:v8';
import { EXIT, onInterrupt, tell } from './terminal.ts';
import { ProgressBars } from './views/progress.ts';

/** Shows a call's progress. Once it has stored an evaluation, Ctrl-C aborts it cleanly. */
export type Watch = <Value>(work: (call: CallOptions) => Promise<Value>) => Promise<Value>;

export function openForCommand({ data, server, jobs, sandbox }: OpenOptions) {
  const bars = new ProgressBars();
  const interruption = new AbortController();
  let hasStarted = false;

  function onProgress(progress: Progress): void {
    if (progress.stage === 'starting' && !hasStarted) {
      hasStarted = true;
      // Over a long run V8 would grow its young generation by some 60 MB, for garbage that needs none of it.
      setFlagsFromString('--semi-space-growth-factor=1');
      onInterrupt(() => {
        interruption.abort();
        process.exitCode = EXIT.interrupted;
      });
    }
    bars.update(progress);
  }

  const watch: Watch = (work) =>
    work({ signal: interruption.signal, onProgress }).finally(() => bars.stop());
  const onWarning = (message: string) => bars.warn(message);
  return { ludus: openLudus({ data, server, jobs, sandbox, onNotice: tell, onWarning }), watch };
}
