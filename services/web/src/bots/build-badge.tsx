import type { BuildState } from '@ludus/contracts';
import { Badge, type Tone } from '../ui/marks.tsx';

const WORDS: Record<BuildState, [Tone, string]> = {
  unchecked: ['plain', 'not built yet'],
  waiting: ['accent', 'building'],
  built: ['good', 'builds'],
  broken: ['bad', 'does not build'],
};

export function BuildBadge({ state }: { state: BuildState }) {
  const [tone, words] = WORDS[state];
  return <Badge tone={tone}>{words}</Badge>;
}
