import { Notice } from '../ui/marks.tsx';
import { useCallerInfo } from './caller.ts';
import { SignInLink } from './sign-in-link.tsx';

/** Tells a visitor why something is missing. `to` goes on from "Sign in to". */
export function SignInNotice({ to }: { to: string }) {
  const { data, isError } = useCallerInfo();
  if (!isError && data?.role !== 'visitor') return null;
  return (
    <Notice>
      <p>
        <SignInLink /> to {to}.
      </p>
    </Notice>
  );
}
