// An invitation is for admins to see. Whoever holds its link learns only where it leads, and until when.

import {
  InputError,
  type Acceptance,
  type Invitation,
  type InvitationOffer,
  type InvitationRequest,
  type InvitationSecret,
  type NewInvitation,
  type NewMember,
  type PageQuery,
} from '@ludus/contracts';
import { NEW_TOKEN } from './accounts.ts';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import type { Caller } from './caller.ts';

const INVITATION: Rules<Invitation> = {
  id: SHOWN,
  status: SHOWN,
  uses: SHOWN,
  ladder: SHOWN,
  createdAt: SHOWN,
  expiresAt: SHOWN,
  joined: listOf(builder<Invitation['joined'][number]>({ name: SHOWN, joinedAt: SHOWN })),
};

const showInvitation = builder<Invitation>(INVITATION);
const showNewInvitation = builder<NewInvitation>({ ...INVITATION, secret: SHOWN });
const showOffer = builder<InvitationOffer>({ ladder: SHOWN, expiresAt: SHOWN });
const showNewMember = builder<NewMember>({ ...NEW_TOKEN, ladder: SHOWN });

export function invitationMethods(caller: Caller) {
  const { invitations } = caller.stored;

  /** Such a server would ignore a new member's token, and then refuse to start on its store. */
  function refuseOpenServer(): void {
    if (caller.rules.adminToken !== undefined) return;
    throw new InputError(
      'invitations need a server with LUDUS_ADMIN_TOKEN; on this one everyone is an admin, and no other machine can reach it',
      'conflict',
    );
  }

  return {
    ...caller.allow(['admin'], {
      async create(request: InvitationRequest) {
        refuseOpenServer();
        return showNewInvitation(await invitations.create(request), await caller.visibility());
      },
      list: async (query: PageQuery) =>
        showPage(await invitations.list(query), showInvitation, await caller.visibility()),
      revoke: (id: string) => invitations.revoke(id),
    }),
    // Not `reader`: the link is what admits its holder, also where reading needs a token.
    ...caller.allow(['visitor', 'member'], {
      async check(link: InvitationSecret) {
        refuseOpenServer();
        return showOffer(await invitations.check(link), await caller.visibility());
      },
      async accept(acceptance: Acceptance) {
        refuseOpenServer();
        return showNewMember(await invitations.accept(acceptance), await caller.visibility());
      },
    }),
  };
}
