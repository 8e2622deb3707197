import { allPages, type Page, type PageQuery } from '@ludus/contracts';
import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { announceChange } from './changes.ts';
import { api, isRefused } from './client.ts';

const PAGE_SIZE = 50;
const DOUBLE_CLICK_MS = 800;

/** A `refetchInterval` that ends when the server refuses the query. */
export const polling =
  (ms: number | undefined) =>
  ({ state }: { state: { error: unknown } }) =>
    !isRefused(state.error) && ms;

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
    refetchInterval: polling(refetchInterval),
    meta: { isPaged: true },
  });
}

/** A change on the server, after which every tab fetches what it shows again. One runs at a time. */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  onDone?: (output: Output) => void,
) {
  // A second press can come before the button is drawn as disabled.
  const isBusy = useRef(false);
  const mutation = useMutation({
    mutationFn: act,
    onSuccess(output) {
      onDone?.(output);
      return announceChange();
    },
    // The page may have been out of date, or only the answer was lost.
    onError: () => void announceChange(),
    onSettled: () => void (isBusy.current = false),
  });
  function mutate(input: Input): void {
    if (isBusy.current) return;
    isBusy.current = true;
    mutation.mutate(input);
  }
  return { ...mutation, mutate };
}

/**
 * An action whose button gives way to another, as Cancel does to Resume. It stays pending a little
 * longer, so that the second half of a slow double click presses nothing.
 */
export function useToggle<Input = void>(act: (input: Input) => Promise<unknown>) {
  const action = useAction(act);
  const [restedAfter, setRestedAfter] = useState(0);
  const { isSuccess, submittedAt } = action;
  useEffect(() => {
    if (!isSuccess) return;
    const timer = setTimeout(() => setRestedAfter(submittedAt), DOUBLE_CLICK_MS);
    return () => clearTimeout(timer);
  }, [isSuccess, submittedAt]);
  return { ...action, isPending: action.isPending || (isSuccess && restedAfter !== submittedAt) };
}

export const useGames = () =>
  useQuery({ queryKey: ['games'], queryFn: () => api().describeGames(), gcTime: Infinity });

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
