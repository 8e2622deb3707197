import { allItems, type Page, type PageQuery } from '@ludus/contracts';
import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { announceChange } from './changes.ts';
import { api, isRefused } from './client.ts';

export const PAGE_SIZE = 50;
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

/** One runs at a time. It is pending until what `onSuccess` returns has settled. */
function useChange<Input, Output>(
  act: (input: Input) => Promise<Output>,
  onSuccess: (output: Output) => unknown,
) {
  // A second press can come before the button is drawn as disabled.
  const isBusy = useRef(false);
  const mutation = useMutation({
    mutationFn: act,
    onSuccess,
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

/** A change on the server, after which every tab fetches what it shows again. */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  onDone?: (output: Output) => void,
) {
  return useChange(act, (output) => {
    onDone?.(output);
    void announceChange();
  });
}

/**
 * An action whose button gives way to another, as Cancel does to Resume. It stays pending until a
 * little after the page has changed, so that the second half of a slow double click presses nothing.
 */
export function useToggle<Input = void>(act: (input: Input) => Promise<unknown>) {
  const action = useChange(act, announceChange);
  const [restedAfter, setRestedAfter] = useState(0);
  const { isSuccess, submittedAt } = action;
  useEffect(() => {
    if (!isSuccess) return;
    const timer = setTimeout(() => setRestedAfter(submittedAt), DOUBLE_CLICK_MS);
    return () => clearTimeout(timer);
  }, [isSuccess, submittedAt]);
  return { ...action, isPending: action.isPending || (isSuccess && restedAfter !== submittedAt) };
}

/** Saves what `read` fetches as a file. A plain link could not send the token. */
export function useDownload(name: string, type: string, read: () => Promise<Uint8Array>) {
  return useMutation({
    async mutationFn() {
      const href = URL.createObjectURL(new Blob([new Uint8Array(await read())], { type }));
      Object.assign(document.createElement('a'), { href, download: name }).click();
      // Some browsers read it only after the user has chosen a folder.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  });
}

/** The same request gets the same key while the page is open, so it can be sent again after a lost answer. */
export function useIdempotencyKeys(): (request: object) => string {
  const keys = useRef(new Map<string, string>());
  return (request) => {
    const text = JSON.stringify(request);
    // Over plain HTTP a page has no `crypto.randomUUID`.
    const key = keys.current.get(text) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    keys.current.set(text, key);
    return key;
  };
}

export const useGames = () =>
  useQuery({ queryKey: ['games'], queryFn: () => api().describeGames(), gcTime: Infinity });

/** Every version of every bot of a game. */
export function useVersions(game: string) {
  return useQuery({
    queryKey: ['versions', game],
    queryFn: () => allItems((query) => api().listBots({ ...query, game })),
  });
}
