import { LudusClient } from '@ludus/client';
import { InputError } from '@ludus/contracts';
import { QueryClient } from '@tanstack/react-query';

export const TOKEN_KEY = 'ludus-token';

/** The public REST API, with the token that this browser has signed in with. */
export const api = () =>
  new LudusClient(location.origin, localStorage.getItem(TOKEN_KEY) ?? undefined);

/** The server says that the thing is not there, or is not for this reader. Asking again would not help. */
export const isRefused = (error: unknown) =>
  error instanceof InputError && ['unauthorized', 'forbidden', 'not-found'].includes(error.code);

/** `changes.ts` decides when a query is fetched again. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // A server on loopback is there even when the browser is offline.
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !(error instanceof InputError),
      refetchOnWindowFocus: false,
      // Only what is on show is kept up to date, so nothing else is kept for Back to show.
      gcTime: 0,
    },
    mutations: { networkMode: 'always' },
  },
});
