import type { SeatResult } from '@ludus/contracts';
import { AttributeLog, MoveTimer, type Answer, type Exchange } from '@ludus/match';

/** What is noted of one seat's answers, whoever referees: their times, and the attributes in its log before that is cut. */
export class SeatWatch {
  private readonly timer = new MoveTimer();
  private attributes: AttributeLog | undefined;

  note({ message, budgetMs, starts }: Exchange, { cpuMs, log }: Answer): void {
    if (message.reply !== 'none' && !starts) this.timer.add(cpuMs, budgetMs);
    this.read(log);
  }

  read(log: string): void {
    if (log) (this.attributes ??= new AttributeLog()).add(log);
  }

  get notes(): Pick<SeatResult, 'times' | 'logged'> {
    const [{ times }, logged] = [this.timer, this.attributes?.all];
    return { ...(times && { times }), ...(logged && { logged }) };
  }
}
