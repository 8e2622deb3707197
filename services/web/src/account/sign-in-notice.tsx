import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Notice } from '../ui/marks.tsx';
import { useCallerInfo } from './caller.ts';

/** Tells a visitor why something is missing. `to` goes on from "Sign in to". */
export function SignInNotice({ to }: { to: string }) {
  const { data, isError } = useCallerInfo();
  if (!isError && data?.role !== 'visitor') return null;
  return (
    <Notice>
      <p>
        <Link to={paths.account}>Sign in</Link> to {to}.
      </p>
    </Notice>
  );
}
