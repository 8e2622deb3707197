import { createContext, useContext, type AnchorHTMLAttributes } from 'react';
import { Link as RouterLink } from 'wouter';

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
