import { LudusClient } from '@ludus/client';
import { InputError } from '@ludus/contracts';
import { QueryClient } from '@tanstack/react-query';

const TOKEN_KEY = 'ludus-token';

/** The public REST API, with the token that this browser has signed in with. */
export const api = () =>
  new LudusClient(location.origin, localStorage.getItem(TOKEN_KEY) ?? undefined);

export const queries = new QueryClient({
  defaultOptions: {
    // A server on loopback is there even when the browser is offline.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !(error instanceof InputError),
    },
    mutations: { networkMode: 'always' },
  },
});

/** What was fetched with another token must not stay on show. */
export function setToken(token: string | undefined): Promise<void> {
  if (token === undefined) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token);
  return queries.resetQueries();
}
