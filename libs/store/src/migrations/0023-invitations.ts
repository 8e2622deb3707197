import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addInvitations(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const id = engine === 'postgres' ? sql`text collate "C"` : 'text';
  await db.schema
    .createTable('invitations')
    .addColumn('id', id, (column) => column.primaryKey())
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('uses', 'integer', required)
    .addColumn('ladder', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('revoked', 'integer', required)
    .execute();

  await db.schema
    .createTable('invitees')
    .addColumn('invitation', id, (column) => column.notNull().references('invitations.id'))
    .addColumn('name', 'text', required)
    .addColumn('joined_at', 'bigint', required)
    .addPrimaryKeyConstraint('invitees_key', ['invitation', 'name'])
    .execute();
}
