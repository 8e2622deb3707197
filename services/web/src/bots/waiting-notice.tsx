import { unmetNeeds, type BotVersion } from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { api } from '../api/client.ts';
import { Notice } from '../ui/marks.tsx';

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
