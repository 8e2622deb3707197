export interface Holding {
  /** For what is in memory already, so it is never refused. */
  readonly resize: (size: number) => void;
  /** After this, neither does anything. */
  readonly release: () => void;
}

interface Entry {
  size: number;
  readonly evict: () => void;
}

interface Account {
  readonly entries: Set<Entry>;
  size: number;
}

const largest = <Item extends { size: number }>(items: Iterable<Item>) =>
  [...items].reduce((most, item) => (item.size > most.size ? item : most));

/**
 * Counts what callers hold for as long as they like, such as an answer that they have yet to read. Nobody can wait
 * for that, so past the total it is taken from whoever holds most.
 */
export class Ledger {
  private readonly accounts = new Map<string, Account>();
  private size = 0;

  constructor(private readonly limits: { readonly total: number; readonly each: number }) {}

  /** Nothing, if the caller's share is used up. */
  open(caller: string, size: number, onEvicted: () => void): Holding | undefined {
    const account = this.accounts.get(caller) ?? { entries: new Set<Entry>(), size: 0 };
    if (account.size > 0 && account.size + size > this.limits.each) return undefined;
    const change = (size: number) => {
      account.size += size - entry.size;
      this.size += size - entry.size;
      entry.size = size;
    };
    const release = () => {
      if (!account.entries.delete(entry)) return;
      change(0);
      if (account.entries.size === 0) this.accounts.delete(caller);
    };
    const resize = (size: number) => {
      if (!account.entries.has(entry)) return;
      // One that is very large still leaves room for others, or it could never be delivered.
      change(Math.min(size, Math.ceil(0.75 * this.limits.total)));
      while (this.size > this.limits.total)
        largest(largest(this.accounts.values()).entries).evict();
    };
    const evict = () => {
      release();
      onEvicted();
    };
    const entry: Entry = { size: 0, evict };
    this.accounts.set(caller, account);
    account.entries.add(entry);
    resize(size);
    return { resize, release };
  }
}
