import {
  AccountName,
  DEFAULT_INVITATION_DAYS,
  InputError,
  MAX_INVITATION_DAYS,
  lookalikeKey,
  type Acceptance,
  type Invitation,
  type InvitationApi,
  type InvitationRequest,
  type InvitationSecret,
  type PageQuery,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { hashOf, makeId, makeSecret } from './secrets.ts';
import { issueToken } from './tokens.ts';

const PREFIX = 'invite_';
const DAY_MS = 24 * 60 * 60 * 1000;

const ENDINGS = {
  expired: 'has expired',
  'used-up': 'is used up',
  revoked: 'has been revoked',
};

/** Strangers choose these names, so a missing space or an invisible character makes no new one. */
const keyOf = (name: string) =>
  lookalikeKey(name.replace(/\p{Default_Ignorable_Code_Point}/gu, '')).replaceAll(' ', '');

/** Some scripts and emoji are spelled with joiners and variation selectors, so those stay. */
const HIDDEN = /(?![\p{Join_Control}\p{Variation_Selector}])\p{Default_Ignorable_Code_Point}/gu;

/**
 * An admin must be able to type what they read. And in a spreadsheet, a mark that turns the direction of text
 * would make one name read as another.
 */
function visibleName(given: string): string {
  if (keyOf(given) === '') throw new InputError('a name needs a character that can be seen');
  return AccountName.parse(given.replace(HIDDEN, ''));
}

function expiryOf(wanted: string | undefined, now: number): number {
  if (wanted === undefined) return now + DEFAULT_INVITATION_DAYS * DAY_MS;
  const expiry = Date.parse(wanted);
  if (expiry <= now) throw new InputError('an invitation must expire in the future');
  if (expiry > now + MAX_INVITATION_DAYS * DAY_MS)
    throw new InputError(`an invitation may last at most ${MAX_INVITATION_DAYS} days`);
  return expiry;
}

async function requireOpen(store: Store, secret: string): Promise<Invitation> {
  const invitation = await store.invitations.find(hashOf(secret));
  if (!invitation) {
    throw new InputError(
      'this server does not know that invitation; check that you have the whole link',
      'not-found',
    );
  }
  if (invitation.status === 'open') return invitation;
  throw new InputError(
    `this invitation ${ENDINGS[invitation.status]}; ask whoever sent it for a new one`,
    'forbidden',
  );
}

async function addAccount({ accounts }: Store, name: string): Promise<void> {
  const key = keyOf(name);
  const isTaken = (await accounts.listNames()).some((other) => keyOf(other) === key);
  // An admin makes tokens without the invitations' lock, and may have taken the name just now.
  if (!isTaken && (await accounts.add(name))) return;
  throw new InputError(
    `the name "${name}" is taken. If it is yours, sign in with your token, or ask an admin for a new one. If not, add something that tells you apart, such as an initial`,
    'conflict',
  );
}

export class Invitations implements InvitationApi {
  constructor(private readonly store: Store) {}

  async create({ expiresAt: wanted, uses, ladder }: InvitationRequest) {
    const createdAt = Date.now();
    const expiresAt = expiryOf(wanted, createdAt);
    if (ladder !== undefined && (await this.store.ladders.find(ladder)) === undefined)
      throw new InputError(`there is no ladder "${ladder}"; make it first`, 'not-found');
    const secret = makeSecret(PREFIX);
    const invitation = await this.store.invitations.add({
      id: makeId('i'),
      hash: hashOf(secret),
      uses,
      ladder: ladder ?? null,
      createdAt,
      expiresAt,
    });
    return { ...invitation, secret };
  }

  list(query: PageQuery) {
    return this.store.invitations.list(query);
  }

  /** Under the lock, so that nobody joins once it has returned. */
  revoke(id: string): Promise<void> {
    return this.store.transaction(async ({ invitations }) => {
      await invitations.lock();
      if (!(await invitations.revoke(id)))
        throw new InputError('no invitation has that id', 'not-found');
    });
  }

  async check({ secret }: InvitationSecret) {
    const { ladder, expiresAt } = await requireOpen(this.store, secret);
    // It may have been deleted since.
    const hasLadder = ladder !== null && (await this.store.ladders.find(ladder)) !== undefined;
    return { ladder: hasLadder ? ladder : null, expiresAt };
  }

  async accept({ secret, name: given }: Acceptance) {
    // Anyone may call this, and only the holder of an open link may make others wait for a lock.
    const { ladder } = await this.check({ secret });
    const name = visibleName(given);
    return this.store.transaction(async (store) => {
      await store.invitations.lock();
      const { id } = await requireOpen(store, secret);
      await addAccount(store, name);
      await store.invitations.addInvitee(id, name);
      return { ...(await issueToken(store, name, 'member')), ladder };
    });
  }
}
