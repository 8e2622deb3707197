import {
  makeBotReference,
  unmetNeeds,
  type BotVersion,
  type BuildState,
  type CheckedVersion,
  type Page,
  type PageQuery,
} from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import { Badge, Notice, type Tone } from '../ui/text.tsx';

/** While a worker has yet to answer. */
const BUILD_REFRESH_MS = 1000;

/** A list that is fetched again and again for as long as one of them is being built. */
export function useCheckedVersions(
  key: readonly unknown[],
  fetchPage: (query: PageQuery) => Promise<Page<CheckedVersion>>,
) {
  const [wasWaiting, setWaiting] = useState(false);
  const query = usePages(key, fetchPage, wasWaiting ? BUILD_REFRESH_MS : undefined);
  const isWaiting = query.data?.some(({ build }) => build === 'waiting') ?? false;
  if (isWaiting !== wasWaiting) setWaiting(isWaiting);
  return query;
}

/** Only a version's owner may ask. */
export function useBuild(version: BotVersion, enabled = true) {
  return useQuery({
    queryKey: ['build', version.game, version.name, version.version, version.hash],
    queryFn: () => api().bots.build(version.game, makeBotReference(version)),
    refetchInterval: ({ state }) => state.data?.state === 'waiting' && BUILD_REFRESH_MS,
    enabled,
  });
}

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

const REFRESH_MS = 5000;

/** Says why a build has not begun, if no worker can take it. */
export function WaitingNotice({ version: { manifest } }: { version: BotVersion }) {
  const workers = useQuery({
    queryKey: ['workers'],
    queryFn: () => api().listWorkers(),
    refetchInterval: REFRESH_MS,
  });
  const unmet = workers.data && unmetNeeds(workers.data, [manifest]);
  return unmet && <Notice tone="warn">The build is waiting, because {unmet}.</Notice>;
}
