import './layout.css';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { AccountLink } from '../account/caller.tsx';
import { UnsavedTokensNotice } from '../account/made-tokens.tsx';
import { checkForChanges } from '../api/changes.ts';
import { Boundary } from '../ui/states.tsx';
import { paths } from './paths.ts';

const THEME_KEY = 'ludus-theme';
const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem(THEME_KEY) ?? '';

/** Back at the system's own theme, the page follows the system again. */
function switchTheme(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  dataset.theme = dataset.theme === opposite ? '' : opposite;
  localStorage.setItem(THEME_KEY, dataset.theme);
}

function ThemeButton() {
  return (
    <button
      className="button quiet"
      onClick={switchTheme}
      aria-label="Switch between light and dark"
      title="Light or dark"
    >
      <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden>
        <circle cx="9" cy="9" r="7.5" fill="none" stroke="currentColor" strokeWidth="1.5" />
        <path d="M9 1.5a7.5 7.5 0 0 1 0 15z" fill="currentColor" />
      </svg>
    </button>
  );
}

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

  /** To follow the link would replace the fragment, which may hold an invitation. */
  function skipToContent(event: MouseEvent): void {
    event.preventDefault();
    main.current?.focus();
  }

  return (
    <>
      <a className="skip button" href="#main" onClick={skipToContent}>
        Skip to the content
      </a>
      <header className="top">
        <div>
          <Link className="line brand" to="/">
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
          <div className="line tools">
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
