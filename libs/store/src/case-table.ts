import type { Book, Cases } from '@ludus/contracts';
import type { Database } from './tables.ts';

/** No member's name is empty. */
const ADMINS = '';

/** Who has uploaded which set of cases, or which book. Those themselves are among the packages. */
export class CaseTable {
  constructor(private readonly db: Database) {}

  /** Only a book has a `source`. */
  async add({ hash, count, inOrder }: Book, owner = ADMINS, source?: string): Promise<void> {
    const upload = { uploadedAt: Date.now(), source: source ?? null };
    await this.db.sql
      .insertInto('caseSets')
      .values({ hash, count, owner, inOrder: inOrder ? 1 : null, ...upload })
      .onConflict((conflict) => conflict.columns(['hash', 'owner']).doUpdateSet(upload))
      .execute();
  }

  /** Among a member's own, or else among everyone's. */
  async find(hash: string, member?: string): Promise<{ cases?: Cases; book?: Book } | undefined> {
    let sets = this.db.sql.selectFrom('caseSets').select(['count', 'source', 'inOrder']);
    if (member !== undefined) sets = sets.where('owner', '=', member);
    const row = await sets.where('hash', '=', hash).executeTakeFirst();
    if (!row) return undefined;
    const { count, source, inOrder } = row;
    if (source === null) return { cases: { hash, count } };
    return { book: { hash, count, ...(inOrder === 1 && { inOrder: true }) } };
  }

  /** Only among the owner's own, since nothing proves that a book was made from the source that it names. */
  async findHash(source: string, owner = ADMINS): Promise<string | undefined> {
    const sets = this.db.sql.selectFrom('caseSets').select('hash').where('source', '=', source);
    return (await sets.where('owner', '=', owner).executeTakeFirst())?.hash;
  }

  /** Each with its size in bytes. */
  ownedBy(member: string) {
    return this.db.sql
      .selectFrom('caseSets')
      .innerJoin('packages', 'packages.hash', 'caseSets.hash')
      .select(['caseSets.hash', 'size', 'uploadedAt'])
      .where('owner', '=', member)
      .execute();
  }

  /** Within a transaction. Takes a set from a member unless one of their evaluations has it, and says whether it did. */
  async release(hash: string, member: string): Promise<boolean> {
    const { sql: db } = this.db;
    const users = db.selectFrom('evaluations').select('id').where('spec', 'like', `%"${hash}"%`);
    if (await users.where('owner', '=', member).limit(1).executeTakeFirst()) return false;
    await db.deleteFrom('caseSets').where('hash', '=', hash).where('owner', '=', member).execute();
    const isKept = (await this.find(hash)) ?? (await users.limit(1).executeTakeFirst());
    if (!isKept) await db.deleteFrom('packages').where('hash', '=', hash).execute();
    return true;
  }
}
