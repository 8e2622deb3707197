import { parseBotReference } from '@ludus/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useCaller } from '../account/caller.ts';
import { api } from '../api/client.ts';
import { fetchAll } from '../api/hooks.ts';

/**
 * For an admin: the member behind each of these registered bots, by the label that it plays under.
 * Other readers are not told, so they do not ask.
 */
export function useOwners(
  game: string,
  bots: readonly { label: string; registered: string }[],
): ReadonlyMap<string, string | undefined> {
  const { data: latest } = useQuery({
    // A bot that joins may be newer than the list.
    queryKey: ['owners', game, bots.length],
    queryFn: () => fetchAll((query) => api().bots.latest({ ...query, game })),
    placeholderData: keepPreviousData,
    enabled: useCaller().isAdmin,
    meta: { isPaged: true },
  });
  const owners = new Map(latest?.map(({ name, owner }) => [name, owner]));
  return new Map(
    bots.map(({ label, registered }) => [label, owners.get(parseBotReference(registered).name)]),
  );
}
