import { InputError, messageOf } from '@ludus/contracts';
import { Component, type ReactNode } from 'react';
import { SignInLink } from './page.tsx';
import { Notice, visible } from './text.tsx';

export function Empty({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

/** Nothing without an error. */
export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  if (!error) return null;
  if (error instanceof InputError && error.code === 'unauthorized') {
    return (
      <Notice tone="warn">
        <p>
          This needs a token. <SignInLink />
        </p>
      </Notice>
    );
  }
  return (
    <Notice tone="bad">
      {visible(messageOf(error)).replace(
        /^[a-z]+ /,
        (word) => word.charAt(0).toUpperCase() + word.slice(1),
      )}
      {retry && !(error instanceof InputError) && (
        <button type="button" className="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </Notice>
  );
}

interface Fetching<Data> {
  readonly data: Data | undefined;
  readonly error: unknown;
  readonly refetch: () => unknown;
}

/** What a query has fetched, or that it is loading or has failed. Data stays while a refresh fails. */
export function Fetched<Data>({
  query,
  children,
}: {
  query: Fetching<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = query;
  return (
    <>
      <Failure error={error} retry={refetch} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

interface Paging {
  readonly hasNextPage: boolean;
  readonly isFetchingNextPage: boolean;
  readonly fetchNextPage: () => unknown;
}

export function MoreButton({ query }: { query: Paging }) {
  if (!query.hasNextPage) return null;
  return (
    <button
      className="button"
      disabled={query.isFetchingNextPage}
      onClick={() => query.fetchNextPage()}
    >
      Show more
    </button>
  );
}

/** Shows an error in drawing, where React would leave the page blank. */
export class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: undefined };

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    const { error } = this.state as { error: unknown };
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
