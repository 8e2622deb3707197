import { InputError, type Invitation, type Page, type PageQuery } from '@ludus/contracts';
import { sql } from 'kysely';
import { toPage } from './page.ts';
import type { Database, Tables } from './tables.ts';

type Row = Tables['invitations'];

const toTime = (ms: number) => new Date(ms).toISOString();

function statusOf({ revoked, uses, expiresAt }: Row, used: number): Invitation['status'] {
  if (revoked) return 'revoked';
  if (used >= uses) return 'used-up';
  return Date.now() < expiresAt ? 'open' : 'expired';
}

const toInvitation = (row: Row, invitees: readonly Tables['invitees'][]): Invitation => ({
  id: row.id,
  status: statusOf(row, invitees.length),
  uses: row.uses,
  ladder: row.ladder,
  createdAt: toTime(row.createdAt),
  expiresAt: toTime(row.expiresAt),
  joined: invitees.map(({ name, joinedAt }) => ({ name, joinedAt: toTime(joinedAt) })),
});

/** Invitations, and who joined by each. One that has ended is kept, as the record of that. */
export class InvitationTable {
  constructor(private readonly db: Database) {}

  /**
   * Within a transaction. One lock serves all invitations, since two people with different links may
   * want the same name. SQLite has one writer in any case.
   */
  async lock(): Promise<void> {
    if (this.db.engine !== 'postgres') return;
    await sql`select pg_advisory_xact_lock(hashtext('invitations'))`.execute(this.db.sql);
  }

  async add(invitation: Omit<Row, 'revoked'>): Promise<Invitation> {
    const row = { ...invitation, revoked: 0 };
    await this.db.sql.insertInto('invitations').values(row).execute();
    return toInvitation(row, []);
  }

  async addInvitee(invitation: string, name: string): Promise<void> {
    const row = { invitation, name, joinedAt: Date.now() };
    await this.db.sql.insertInto('invitees').values(row).execute();
  }

  async find(hash: string): Promise<Invitation | undefined> {
    const [found] = await this.withInvitees(await this.all.where('hash', '=', hash).execute());
    return found;
  }

  /** Newest first. */
  async list({ cursor, limit }: PageQuery): Promise<Page<Invitation>> {
    let query = this.all;
    if (cursor !== undefined) {
      const [, time, id] = /^(\d{1,15})\/(\w+)$/.exec(cursor) ?? [];
      if (id === undefined) throw new InputError('that is not a cursor of invitations');
      query = query.where((eb) =>
        eb(eb.refTuple('createdAt', 'id'), '<', eb.tuple(Number(time), id)),
      );
    }
    const rows = await query
      .orderBy('createdAt', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute();
    const cursorAfter = ({ createdAt, id }: Invitation) => `${Date.parse(createdAt)}/${id}`;
    return toPage(await this.withInvitees(rows), limit, cursorAfter);
  }

  /** Says whether there is one of that id. */
  async revoke(id: string): Promise<boolean> {
    const query = this.db.sql.updateTable('invitations').set({ revoked: 1 }).where('id', '=', id);
    return (await query.executeTakeFirstOrThrow()).numUpdatedRows > 0n;
  }

  private async withInvitees(rows: readonly Row[]): Promise<Invitation[]> {
    if (rows.length === 0) return [];
    const ids = rows.map(({ id }) => id);
    const invitees = await this.db.sql
      .selectFrom('invitees')
      .selectAll()
      .where('invitation', 'in', ids)
      .orderBy('joinedAt')
      .orderBy('name')
      .execute();
    const inviteesOf = ({ id }: Row) => invitees.filter(({ invitation }) => invitation === id);
    return rows.map((row) => toInvitation(row, inviteesOf(row)));
  }

  private get all() {
    return this.db.sql.selectFrom('invitations').selectAll();
  }
}
