import { nothingIf, type Ladder } from '@ludus/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '../api/client.ts';

const [RUNNING_MS, RESTING_MS, DETAIL_MS] = [1000, 5000, 4000];

/** A large ladder takes longer to fetch and to draw. */
const slowdown = ({ bots }: Ladder) => 1 + bots.length / 50;

/** A resting ladder is watched too, as someone else's bot may wake it. */
export function useLadder(name: string) {
  return useQuery({
    queryKey: ['ladder', name],
    queryFn: () => api().ladders.get(name),
    refetchInterval: ({ state: { data } }) =>
      data ? (data.status === 'running' ? RUNNING_MS : RESTING_MS) * slowdown(data) : false,
  });
}

/** What goes with the leaderboard: fetched now and then while the ladder plays, and once when it stops. */
export function useDetail<Data>(ladder: Ladder, what: unknown, fetch: () => Promise<Data>) {
  const { name, status, matches, bots } = ladder;
  const running = status === 'running';
  const ranked = bots.filter(({ rank }) => rank !== null).map(({ bot }) => bot);
  return useQuery({
    queryKey: ['ladder', name, what, running || matches, ranked.sort()],
    queryFn: fetch,
    placeholderData: keepPreviousData,
    refetchInterval: running && DETAIL_MS * slowdown(ladder),
  });
}

export function useRules(name: string) {
  return useQuery({
    queryKey: ['rules', name],
    async queryFn() {
      const page = await api().ladders.rules(name).catch(nothingIf('not-found'));
      return { rules: page?.rules };
    },
  });
}
