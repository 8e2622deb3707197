// The script of `ludus replay --html`.

import { MatchLogs, type EvaluationSpec, type LogSources } from '@ludus/contracts';
import { embedded, showStandalone } from '../ui/standalone.tsx';
import type { OwnGame } from './own/sandbox.ts';
import type { ReplayData } from './replay-data.ts';
import { Viewer } from './viewer.tsx';

interface ReplayFile {
  readonly data: ReplayData;
  readonly kind: EvaluationSpec['kind'];
  readonly own?: OwnGame;
  readonly repeated?: { readonly same: boolean };
  /** Left out of a file without logs. */
  readonly logs?: Pick<LogSources, 'stored' | 'repeats'>;
}

const { logs: sources, ...file } = embedded() as ReplayFile;
const { match, conditions, replay } = file.data;
const logs = new MatchLogs({
  replay,
  logKb: conditions.limits.logKb,
  ...(sources ?? { stored: null, repeats: [] }),
});

function aboutLogs(turn: number) {
  if (!logs.lacks(turn)) return null;
  return (
    <p className="note">
      {sources ? "Some of this turn's logs were dropped to save space." : 'This file has no logs.'}
    </p>
  );
}

showStandalone(
  <Viewer {...file} logs={logs} aboutLogs={aboutLogs} command={`ludus replay ${match.id}`} />,
);
