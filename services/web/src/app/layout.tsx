import './layout.css';
import { useEffect, useRef, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { AccountLink } from '../account/account-link.tsx';
import { UnsavedTokensNotice } from '../account/made-tokens.tsx';
import { checkForChanges } from '../api/changes.ts';
import { Boundary } from '../ui/boundary.tsx';
import { paths } from './paths.ts';
import { ThemeButton } from './theme.tsx';

const SECTIONS = [
  { label: 'Evaluations', to: paths.evaluations, holds: /^\/($|evaluations|matches)/ },
  { label: 'Ladders', to: paths.ladders, holds: /^\/ladders/ },
  { label: 'Bots', to: paths.bots, holds: /^\/bots/ },
  { label: 'Cluster', to: paths.cluster, holds: /^\/cluster/ },
];

export function Layout({ children }: { children: ReactNode }) {
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(location);
  useEffect(() => {
    if (shown.current === location) return;
    shown.current = location;
    checkForChanges();
    // As a page load would, for the keyboard and for screen readers.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location]);

  return (
    <>
      <a className="skip button" href="#main">
        Skip to the content
      </a>
      <header className="top">
        <div>
          <Link className="brand" to="/">
            <img src="/assets/icon.svg" alt="" width="26" height="26" />
            Ludus
          </Link>
          <nav aria-label="Sections">
            {SECTIONS.map(({ label, to, holds }) => (
              <Link key={to} to={to} aria-current={holds.test(location) ? 'page' : undefined}>
                {label}
              </Link>
            ))}
          </nav>
          <div className="tools">
            <ThemeButton />
            <AccountLink />
          </div>
        </div>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        <UnsavedTokensNotice />
        <Boundary key={location}>{children}</Boundary>
      </main>
    </>
  );
}
