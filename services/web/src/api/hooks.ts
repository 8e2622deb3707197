import { allPages, type Page, type PageQuery } from '@ludus/contracts';
import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { api, queries } from './client.ts';

const PAGE_SIZE = 50;

/** A list that is fetched a page at a time. Its `data` is the items so far. */
export function usePages<Item>(
  key: readonly unknown[],
  fetchPage: (query: PageQuery) => Promise<Page<Item>>,
  refetchInterval?: number,
) {
  return useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam: cursor }) => fetchPage({ cursor, limit: PAGE_SIZE }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval,
  });
}

/** A change on the server, after which whatever is on show is fetched again. */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  onDone?: (output: Output) => void,
) {
  return useMutation({
    mutationFn: act,
    onSuccess(output) {
      onDone?.(output);
      void queries.invalidateQueries();
    },
  });
}

export const useGames = () =>
  useQuery({ queryKey: ['games'], queryFn: () => api().describeGames() });

/** Every version of every bot of a game. */
export function useVersions(game: string) {
  return useQuery({
    queryKey: ['versions', game],
    async queryFn() {
      const versions = [];
      for await (const page of allPages((query) => api().listBots({ ...query, game })))
        versions.push(...page);
      return versions;
    },
  });
}
