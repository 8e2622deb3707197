import type { Conditions, Manifest } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { Answer, Exchange, Protocol, Seat } from '@ludus/match';
import { protocolOf } from '../match-record.ts';
import type { Player } from '../table/player.ts';
import { askInTurn } from './http-exchange.ts';
import type { Route, Service } from './service.ts';

export interface UrlBot {
  readonly url: URL;
  readonly manifest: Manifest;
}

const FAREWELL = { message: { text: '', reply: 'none' }, budgetMs: 1000 } as const;

/** A bot that is already a service. Nothing of it runs here, and nothing is wiped between matches. */
export class UrlPlayer implements Player {
  readonly protocol: Protocol;
  readonly alias: string | undefined;
  readonly footprintMb = 1;
  private readonly url: URL;
  private readonly closing = new AbortController();
  private careful = false;
  private route: Route = {};

  constructor(
    private readonly service: Service,
    game: GameFacts,
    private readonly conditions: Conditions,
    { url, manifest }: UrlBot,
  ) {
    this.protocol = protocolOf(game, manifest.protocol);
    this.alias = manifest.alias;
    this.url = new URL(url);
    const { transport } = this.protocol;
    if (transport.kind === 'http' && transport.path !== '/')
      this.url.pathname = url.pathname.replace(/\/$/, '') + transport.path;
  }

  get usable(): boolean {
    return !this.closing.signal.aborted;
  }

  sit(_seat: Seat, _seed: number, careful: boolean): void {
    this.careful = careful;
    this.route = {};
  }

  ask(held: readonly Exchange[], prompt: Exchange): Promise<Answer> {
    return this.post([...held, prompt], this.careful);
  }

  async leave(held: readonly Exchange[]): Promise<string> {
    // The result stands whatever it does now, so nothing is in doubt.
    const { log } = await this.post(held, true);
    await this.endSession();
    return log;
  }

  close(): Promise<void> {
    this.closing.abort();
    return Promise.resolve();
  }

  /** A courtesy, whose failure is nobody's fault. */
  private async endSession(): Promise<void> {
    const { url, route, conditions } = this;
    const { signal } = this.closing;
    if (route.session === undefined) return;
    await this.service
      .post({
        url,
        route,
        exchange: FAREWELL,
        ends: route.session,
        conditions,
        careful: true,
        signal,
      })
      .catch(() => undefined);
  }

  private post(exchanges: readonly Exchange[], careful: boolean): Promise<Answer> {
    const { url, route, conditions } = this;
    const { signal } = this.closing;
    return askInTurn(exchanges, (exchange) =>
      this.service.post({ url, route, exchange, conditions, careful, signal }),
    );
  }
}
