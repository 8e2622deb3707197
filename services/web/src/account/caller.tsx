import type { CallerInfo } from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { api } from '../api/client.ts';
import { paths } from '../app/paths.ts';
import { Link, SignInLink } from '../ui/page.tsx';
import { Name, Notice } from '../ui/text.tsx';

export const useCallerInfo = () =>
  useQuery({
    queryKey: ['caller'],
    queryFn: () => api().getCaller(),
    meta: { isSession: true },
    // Many parts of a page ask, and it is checked whenever a page is opened.
    refetchOnMount: false,
  });

function rightsOf(info: CallerInfo | undefined) {
  const isAdmin = info?.role === 'admin';
  return {
    info,
    isAdmin,
    /** Upload bots and start evaluations. */
    mayCreate: isAdmin || info?.role === 'member',
    /** Cancel, resume and delete it. */
    ownsEvaluation: ({ owner }: { owner?: string | undefined }) =>
      isAdmin || (owner !== undefined && owner === info?.name),
    /** Add versions, read its source, enter it in ladders and delete it. */
    ownsBot: (game: string, name: string) =>
      isAdmin || (info?.bots.some((bot) => bot.game === game && bot.name === name) ?? false),
  };
}

/** What a page may offer: nothing until the server has answered. The server checks again in any case. */
export const useCaller = () => rightsOf(useCallerInfo().data);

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
