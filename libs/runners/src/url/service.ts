// A bot behind a URL is timed by the clock, so time that it spends on our other matches would be
// held against it. Requests to one service therefore wait here, and the clock starts when they leave.

import {
  InputError,
  ServiceError,
  isLoopback,
  withoutCredentials,
  type Conditions,
} from '@ludus/contracts';
import { SESSION_HEADER, SILENCE, excerpt, type Answer, type Exchange } from '@ludus/match';
import { ForbiddenHost, endpointOf, socketOptions, type AllowedHosts } from '@ludus/programs';
import { once } from 'node:events';
import type { Agent, ClientRequest } from 'node:http';
import net from 'node:net';
import { unescape } from 'node:querystring';
import pLimit, { type LimitFunction } from 'p-limit';
import { Doubt } from '../doubt.ts';
import { within } from '../waiting.ts';
import { AddressBook, outOfReach, type Addresses } from './addresses.ts';
import {
  JSON_HEADERS,
  describeError,
  faultOfError,
  isHangUp,
  nodeHttp,
  readResponse,
  sessionIn,
  type Received,
} from './http-exchange.ts';

const CONNECT_MS = 5000;
/** Brief, since a server with one thread may serve nobody else while a connection is open. */
const KEEP_ALIVE_MS = 2000;
/** How many more time limits a service gets to finish a request that has timed out. */
const OVERTIME_LIMITS = 5;
/** A timer that fires this late shows that this process was not running. */
const STALL_MS = 1000;
const MAX_LOGGED_BODY = 2000;

export interface UrlSettings {
  readonly hosts: AllowedHosts;
  /** To one service at a time. */
  readonly requests: number;
}

/** Where one seat's requests go in one match. It is empty at the start. */
export interface Route {
  /** A single one, once that has answered. */
  addresses?: Addresses;
  /** The service's own name for what it keeps of this seat, if it wants to hear of the end. */
  session?: string | undefined;
}

export interface Post {
  readonly url: URL;
  readonly route: Route;
  readonly exchange: Pick<Exchange, 'message' | 'budgetMs'>;
  /** Makes the request a DELETE of this session. */
  readonly ends?: string;
  readonly conditions: Conditions;
  readonly careful: boolean;
  readonly signal: AbortSignal;
}

/** A request on its way. */
interface Flight {
  request?: ClientRequest;
  responding: boolean;
  dropped: boolean;
}

/** Alike for URLs that surely lead to one server. */
export function serviceKey(url: URL): string {
  const { host, port } = endpointOf(url);
  return `${url.protocol} ${isLoopback(host) ? 'localhost' : host} ${port}`;
}

/** One host and port, shared by all the bots and matches of an arena that call it. */
export class Service {
  private readonly limit: LimitFunction;
  private readonly book: AddressBook;
  private agent: Agent | undefined;
  /** It has outlasted an overtime, and has not been on time since. */
  private hangs = false;
  private closed = false;

  constructor(settings: UrlSettings) {
    this.limit = pLimit(settings.requests);
    this.book = new AddressBook(settings.hosts);
  }

  /** Throws an InputError unless it takes a connection. It is sent nothing, since no route is sure to be harmless. */
  async check(url: URL, signal: AbortSignal): Promise<void> {
    const endpoint = endpointOf(url);
    const leave = await this.takeTurn(signal);
    let addresses: Addresses | undefined;
    let socket: net.Socket | undefined;
    try {
      addresses = await this.book.find(endpoint);
      const options = socketOptions(endpoint, addresses);
      const secure = url.protocol === 'https:';
      const servername = net.isIP(options.host) ? {} : { servername: options.host };
      socket = secure
        ? (await import('node:tls')).connect({ ...options, ...servername })
        : net.connect(options);
      const connected = once(socket, secure ? 'secureConnect' : 'connect', { signal });
      if (!(await within(CONNECT_MS, connected)))
        throw new Error(`it took no connection within ${CONNECT_MS / 1000} s`);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ForbiddenHost || error instanceof ServiceError) throw error;
      if (addresses) await this.book.ruleOutOwnFailure(endpoint, addresses, error);
      throw new InputError(
        `${withoutCredentials(url.href)} cannot be reached: ${describeError(error)}`,
      );
    } finally {
      socket?.destroy();
      leave();
    }
  }

  async post(post: Post): Promise<Answer> {
    const { careful, signal } = post;
    const { budgetMs } = post.exchange;
    let addresses: Addresses;
    try {
      // Off the clock, as a slow resolver may be ours.
      addresses = post.route.addresses ??= await this.book.find(endpointOf(post.url));
    } catch (error) {
      if (error instanceof ServiceError) throw error;
      if (error instanceof ForbiddenHost) throw outOfReach(error.message);
      return { ...SILENCE, fault: faultOfError(error) };
    }
    // Loaded late, since most commands have no use for TLS.
    const { Agent } = post.url.protocol === 'https:' ? await import('node:https') : nodeHttp();
    const agent = (this.agent ??= new Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS }));
    const leave = await this.takeTurn(signal);
    const flight: Flight = { responding: false, dropped: false };
    const drop = () => {
      flight.dropped = true;
      flight.request?.destroy();
      leave();
    };
    signal.addEventListener('abort', drop);
    try {
      signal.throwIfAborted();
      const startedAt = performance.now();
      const sending = this.send(post, addresses, agent, flight);
      const received = await within(budgetMs, sending);
      const cpuMs = performance.now() - startedAt;
      signal.throwIfAborted();
      if (received) {
        this.hangs = false;
        leave();
        const { reply, fault } = received;
        const log = fault && reply ? `${excerpt(reply.trim(), MAX_LOGGED_BODY)}\n` : '';
        return { reply, cpuMs, log, fault };
      }
      if (!careful && cpuMs > budgetMs + STALL_MS)
        throw new Doubt('Ludus was held up while it waited for a URL');
      if (flight.responding || this.hangs) drop();
      else void this.allowOvertime(sending, budgetMs).finally(drop);
      const what = flight.responding
        ? 'had not finished its answer after'
        : 'did not answer within';
      const message = `${what} ${budgetMs} ms by the clock`;
      return { reply: '', cpuMs, log: '', fault: { kind: 'timeout', message } };
    } catch (error) {
      drop();
      throw error;
    } finally {
      signal.removeEventListener('abort', drop);
    }
  }

  /** Also ends any overtime. */
  close(): void {
    this.closed = true;
    this.agent?.destroy();
  }

  /** Resolves to the function that ends the turn. An abort ends the wait. */
  private takeTurn(signal: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = () => reject(signal.reason as Error);
      signal.addEventListener('abort', giveUp);
      void this.limit(async () => {
        signal.removeEventListener('abort', giveUp);
        if (!signal.aborted) await new Promise<void>((leave) => resolve(leave));
      });
    });
  }

  /** Hanging up does not stop a search, which would go on into the next match's time. */
  private async allowOvertime(sending: Promise<unknown>, budgetMs: number): Promise<void> {
    const ended = Promise.allSettled([sending]);
    this.hangs = !(await within(OVERTIME_LIMITS * budgetMs, ended));
  }

  private async send(
    post: Post,
    addresses: Addresses,
    agent: Agent,
    flight: Flight,
  ): Promise<Received> {
    const { url, route, exchange, conditions, ends } = post;
    const endpoint = endpointOf(url);
    const credentials = `${unescape(url.username)}:${unescape(url.password)}`;
    try {
      flight.request = nodeHttp().request({
        ...socketOptions(endpoint, addresses),
        protocol: url.protocol,
        path: url.pathname + url.search,
        method: ends ? 'DELETE' : 'POST',
        headers: ends ? { [SESSION_HEADER]: ends } : JSON_HEADERS,
        agent,
        ...(credentials !== ':' && { auth: credentials }),
      });
      flight.request.on('socket', (socket) => {
        const keepToIt = () => {
          if (socket.remoteAddress === undefined) return;
          route.addresses = [socket.remoteAddress];
          this.book.noteConnection(endpoint, socket.remoteAddress);
        };
        if (socket.connecting) socket.once('connect', keepToIt);
        else keepToIt();
      });
      flight.request.on('response', (response) => {
        flight.responding = true;
        route.session = sessionIn(response) ?? route.session;
      });
      return await readResponse(flight.request.end(exchange.message.text), conditions);
    } catch (error) {
      // The server may have closed an idle connection just as we took it up again.
      const stale = flight.request?.reusedSocket && isHangUp(error);
      if (stale && !flight.dropped && !this.closed)
        return this.send(post, addresses, agent, flight);
      await this.book.ruleOutOwnFailure(endpoint, addresses, error);
      return { reply: '', fault: faultOfError(error) };
    }
  }
}
