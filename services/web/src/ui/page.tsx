import {
  createContext,
  useContext,
  useEffect,
  type AnchorHTMLAttributes,
  type ReactNode,
} from 'react';
import { Link as RouterLink, useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { paths } from '../app/paths.ts';
import { visible } from './text.tsx';

/** True in a self-contained file, which has no other page to go to. */
export const Standalone = createContext(false);

export function Link({
  to,
  children,
  ...rest
}: { to: string } & Omit<AnchorHTMLAttributes<HTMLAnchorElement>, 'href'>) {
  if (useContext(Standalone))
    return (
      <span className={rest.className} title={rest.title}>
        {children}
      </span>
    );
  return (
    <RouterLink to={to} {...rest}>
      {children}
    </RouterLink>
  );
}

/** Signing in leads back to the page that has this link. */
export function SignInLink({ className }: { className?: string }) {
  const [path] = useLocation();
  const search = useSearch();
  // The router's path is decoded, and the browser's is not.
  const to = path === paths.account ? path + search : paths.signIn(location.pathname + search);
  return (
    <Link className={className} to={to}>
      Sign in
    </Link>
  );
}

interface PageProps {
  readonly title: string;
  readonly subtitle?: ReactNode;
  /** The pages above this one. */
  readonly crumbs?: readonly { label: string; to: string }[];
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function Page({ title, subtitle, crumbs, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Ludus`;
  }, [title]);
  return (
    <>
      <div className="page-head">
        <div>
          {crumbs && (
            <nav className="crumbs" aria-label="Breadcrumbs">
              {crumbs.map(({ label, to }) => (
                <Link key={to} to={to}>
                  {label}
                </Link>
              ))}
            </nav>
          )}
          <h1>{title}</h1>
          {subtitle && <div className="row muted">{subtitle}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title?: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="card" aria-label={title}>
      {(title ?? aside) && (
        <div className="card-head">
          {title && <h2>{title}</h2>}
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

export function Stats({
  items,
}: {
  items: readonly { label: string; value: ReactNode; note?: ReactNode }[];
}) {
  return (
    <dl className="stats">
      {items.map(({ label, value, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Terms and their values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, string | false | null | undefined> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([term, text]) =>
          text && (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{visible(text)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
