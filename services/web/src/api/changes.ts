// The one place where queries and the session learn that something has changed. No page does this for itself.
//
//   It has changed:      an action in this tab or another, or a refusal. Everything on show is fetched again.
//   It may have changed: the user has come back, or time has passed. Stale and failed queries are fetched again.
//   The session is new:  another token, or the server refuses this one. The whole app starts afresh.

import type { Query } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { TOKEN_KEY, isRefused, queries } from './client.ts';

/** Other tabs hear when its value changes, and in order with a change of the token. */
const CHANGE_KEY = 'ludus-change';
/** For what the command, or another browser, changes while a page is in view. */
const CHECK_MS = 15_000;

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: {
      /** It says whose token this is. */
      readonly isSession?: true;
      /** Fetching all its pages again is too much to do on a timer. */
      readonly isPaged?: true;
    };
  }
}

let token = localStorage.getItem(TOKEN_KEY);
let session = 0;
const sessionListeners = new Set<() => void>();

const hasData = ({ state }: Query) => state.data !== undefined;
/** That is final, and to ask again would take away the form in which a new token is being typed. */
const isRevoked = ({ meta, state }: Query) => meta?.isSession && isRefused(state.error);

function startSession(): void {
  token = localStorage.getItem(TOKEN_KEY);
  session++;
  queries.clear();
  for (const listener of sessionListeners) listener();
}

async function refresh(wanted?: (query: Query) => boolean): Promise<void> {
  if (localStorage.getItem(TOKEN_KEY) !== token) startSession();
  else await queries.invalidateQueries({ predicate: wanted });
}

/** A fetch that is under way is recent enough. */
export function checkForChanges(wanted: (query: Query) => boolean = () => true): void {
  if (document.hidden) return;
  void refresh(
    (query) =>
      query.isStale() && query.state.fetchStatus === 'idle' && !isRevoked(query) && wanted(query),
  );
}

/** Tells every tab. It resolves when this one shows the present state. */
export function announceChange(): Promise<void> {
  localStorage.setItem(CHANGE_KEY, String(Math.random()));
  return refresh();
}

export function setToken(next: string | undefined): void {
  if (next === undefined) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, next);
  startSession();
}

/** Only queries that have data are fetched again, so two refusals cannot set each other off. */
function dropRefused(query: Query): void {
  if (query.meta?.isSession && hasData(query)) {
    void announceChange();
    startSession();
  } else {
    query.setState({ data: undefined });
    void refresh(hasData);
  }
}

export function watchForChanges(): void {
  addEventListener('storage', ({ key }) => {
    // The key is null when all storage is cleared.
    if (key === null || key === TOKEN_KEY || key === CHANGE_KEY) void refresh();
  });
  // A page that the browser has kept for Back has heard nothing meanwhile.
  addEventListener('pageshow', ({ persisted }) => persisted && void refresh());
  addEventListener('focus', () => checkForChanges());
  document.addEventListener('visibilitychange', () => checkForChanges());
  // What the server has refused is asked for again only when the user comes back.
  const isTimed = ({ meta, state }: Query) => !meta?.isPaged && !isRefused(state.error);
  setInterval(() => checkForChanges(isTimed), CHECK_MS);
  queries.getQueryCache().subscribe((event) => {
    if (event.type === 'updated' && event.action.type === 'error' && isRefused(event.action.error))
      dropRefused(event.query as Query);
  });
}

function onNewSession(listener: () => void) {
  sessionListeners.add(listener);
  return () => void sessionListeners.delete(listener);
}

/** As the app's `key`, it also discards what components hold of the last session, such as logs. */
export const useSessionNumber = () => useSyncExternalStore(onNewSession, () => session);
