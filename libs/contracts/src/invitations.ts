import * as z from 'zod';
import { AccountName, MAX_NEW_TOKENS, NewToken } from './access.ts';
import { LadderName } from './ladders.ts';
import { Text, type Page, type PageQuery } from './paging.ts';

export const DEFAULT_INVITATION_DAYS = 14;
export const MAX_INVITATION_DAYS = 366;
export const DEFAULT_INVITATION_USES = 100;

export const InvitationRequest = z.strictObject({
  expiresAt: z.iso
    .datetime({ offset: true, error: 'must be a time with its zone, such as 2030-03-01T18:00:00Z' })
    .optional()
    .describe(`By default, ${DEFAULT_INVITATION_DAYS} days from now`),
  uses: z
    .int()
    .min(1)
    .max(MAX_NEW_TOKENS)
    .default(DEFAULT_INVITATION_USES)
    .describe('How many may join by it'),
  ladder: LadderName.optional().describe('Whoever joins is led to its page'),
});
export type InvitationRequest = z.infer<typeof InvitationRequest>;

export const Invitation = z.object({
  id: z.string(),
  status: z.enum(['open', 'expired', 'used-up', 'revoked']),
  uses: z.number().describe('How many may join by it in all'),
  ladder: z.string().nullable(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  joined: z.array(z.object({ name: z.string(), joinedAt: z.iso.datetime() })),
});
export type Invitation = z.infer<typeof Invitation>;

export const NewInvitation = Invitation.extend({
  secret: z.string().describe('The link is /join#SECRET. It is never shown again'),
});
export type NewInvitation = z.infer<typeof NewInvitation>;

/** A browser sends a fragment to no server, so the secret reaches no log and no Referer. */
export const invitationLink = (server: string, secret: string) => `${server}/join#${secret}`;

export const InvitationSecret = z.strictObject({
  secret: Text.describe('What follows the # of the link'),
});
export type InvitationSecret = z.infer<typeof InvitationSecret>;

/** What the holder of a link may know of it. */
export const InvitationOffer = z.object({
  ladder: z.string().nullable().describe('Where to go after joining'),
  expiresAt: z.iso.datetime(),
});
export type InvitationOffer = z.infer<typeof InvitationOffer>;

export const Acceptance = InvitationSecret.extend({
  name: AccountName.describe("The new member's. It must not be taken"),
});
export type Acceptance = z.infer<typeof Acceptance>;

export const NewMember = NewToken.extend({ ladder: InvitationOffer.shape.ladder });
export type NewMember = z.infer<typeof NewMember>;

export interface InvitationApi {
  create(request: InvitationRequest): Promise<NewInvitation>;
  /** Newest first. */
  list(query: PageQuery): Promise<Page<Invitation>>;
  /** Those who have joined stay. */
  revoke(id: string): Promise<void>;
  /** Refuses a link as `accept` would, and uses nothing up. */
  check(link: InvitationSecret): Promise<InvitationOffer>;
  accept(acceptance: Acceptance): Promise<NewMember>;
}
