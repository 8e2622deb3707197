import './account.css';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import { useCallerInfo } from './caller.ts';

export function AccountLink() {
  const { data, isPending } = useCallerInfo();
  if (isPending) return null;
  const signedIn = data && data.role !== 'visitor';
  return (
    <Link className={`button account-link${signedIn ? ' quiet' : ''}`} to={paths.account}>
      {signedIn ? <Name>{data.name ?? 'Account'}</Name> : 'Sign in'}
    </Link>
  );
}
