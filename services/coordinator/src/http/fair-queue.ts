import { InputError } from '@ludus/contracts';

/** Clients give up after five minutes of silence, but send a request again that is refused before then. */
const LONGEST_WAIT_MS = 200_000;

const tooBusy = () =>
  new InputError('this request has waited long for its turn; send it again', 'too-often');

export interface Turn {
  /** Whether anyone is waiting for room that this turn takes. */
  readonly isWanted: () => boolean;
  /** A second call does nothing. */
  readonly release: () => void;
}

interface Waiter {
  readonly weight: number;
  readonly admit: () => void;
}

interface Account {
  readonly waiters: Waiter[];
  held: number;
  /** When it came, or when its last turn ended plus as long again as that took. */
  dueAt: number;
}

/**
 * A semaphore with weights, shared between callers. The next turn goes to the caller who holds least, and then
 * to the one who is due first. So a caller with many requests, or slow ones, lets everyone else go between them.
 */
export class FairQueue {
  private readonly accounts = new Map<string, Account>();
  private held = 0;

  /** A turn that is heavier than either limit is given once it is alone there. */
  constructor(private readonly limits: { readonly total: number; readonly each: number }) {}

  /** `signal` ends the wait, but not a turn that has begun. */
  take(caller: string, signal: AbortSignal, weight = 1): Promise<Turn> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const account = this.accounts.get(caller) ?? {
        waiters: [],
        held: 0,
        dueAt: performance.now(),
      };
      this.accounts.set(caller, account);
      const stopWaiting = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onAbort);
      };
      const leave = (reason: Error) => {
        stopWaiting();
        account.waiters.splice(account.waiters.indexOf(waiter), 1);
        reject(reason);
        this.dispatch();
      };
      const admit = () => {
        stopWaiting();
        resolve(this.begin(account, weight));
      };
      const waiter = { weight, admit };
      const onAbort = () => leave(signal.reason as Error);
      const timer = setTimeout(() => leave(tooBusy()), LONGEST_WAIT_MS);
      signal.addEventListener('abort', onAbort);
      account.waiters.push(waiter);
      this.dispatch();
    });
  }

  private begin(account: Account, weight: number): Turn {
    const startedAt = performance.now();
    account.held += weight;
    this.held += weight;
    let released = false;
    return {
      isWanted: () =>
        [...this.accounts.values()].some((other) =>
          other === account ? other.waiters.length > 0 : this.isWithinShare(other),
        ),
      release: () => {
        if (released) return;
        released = true;
        account.held -= weight;
        this.held -= weight;
        account.dueAt = 2 * performance.now() - startedAt;
        this.dispatch();
      },
    };
  }

  /** Whether it has a waiter whom only the total can keep waiting. */
  private isWithinShare({ waiters: [next], held }: Account): boolean {
    return next !== undefined && (held === 0 || held + next.weight <= this.limits.each);
  }

  private dispatch(): void {
    const fits = ({ weight }: Waiter) => this.held === 0 || this.held + weight <= this.limits.total;
    for (;;) {
      const [next] = [...this.accounts.values()]
        .filter((account) => this.isWithinShare(account) && account.waiters.slice(0, 1).every(fits))
        .sort((one, other) => one.held - other.held || one.dueAt - other.dueAt);
      if (!next) break;
      next.waiters.shift()?.admit();
    }
    for (const [caller, { waiters, held }] of this.accounts)
      if (waiters.length === 0 && held === 0) this.accounts.delete(caller);
  }
}
