import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';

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
