import './account.css';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name } from '../ui/marks.tsx';
import { useCallerInfo } from './caller.ts';
import { SignInLink } from './sign-in-link.tsx';

export function AccountLink() {
  const { data, isPending } = useCallerInfo();
  if (isPending) return null;
  if (!data || data.role === 'visitor') return <SignInLink className="button account-link" />;
  return (
    <Link className="button account-link quiet" to={paths.account}>
      <Name>{data.name ?? 'Account'}</Name>
    </Link>
  );
}
