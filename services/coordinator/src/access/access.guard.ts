import { InputError, isLoopback } from '@ludus/contracts';
import {
  Inject,
  Injectable,
  SetMetadata,
  applyDecorators,
  createParamDecorator,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { hash, timingSafeEqual } from 'node:crypto';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

const PUBLIC = Symbol('public');
const authorizedRequests = new WeakSet<FastifyRequest>();

/** Anyone may call the route. One that does not say so needs the token, so none is open by mistake. */
export const Public = () => SetMetadata(PUBLIC, true);

export const NeedsToken = () => applyDecorators(SetMetadata(PUBLIC, false), ApiBearerAuth());

/** On a public route, whether the caller may also see what comes from a bot's source. */
export const Authorized = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  authorizedRequests.has(context.switchToHttp().getRequest<FastifyRequest>()),
);

const isSame = (one: string, other: string) =>
  timingSafeEqual(hash('sha256', one, 'buffer'), hash('sha256', other, 'buffer'));

/** A page on any site can make a browser send requests to loopback, but cannot choose these two headers. */
function refuseOtherSites({ headers: { host = '', origin } }: FastifyRequest): void {
  const own = URL.parse(`http://${host}`);
  if (
    !own ||
    !isLoopback(own.hostname) ||
    (origin !== undefined && URL.parse(origin)?.host !== own.host)
  ) {
    throw new InputError(
      'without LUDUS_ADMIN_TOKEN, this server answers only at a loopback address, and not to other sites',
      'forbidden',
    );
  }
}

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const { adminToken } = this.setup;
    const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (adminToken === undefined) refuseOtherSites(request);
    if (adminToken === undefined || (given !== undefined && isSame(given, adminToken))) {
      authorizedRequests.add(request);
    } else if (!this.reflector.get<boolean | undefined>(PUBLIC, context.getHandler())) {
      throw new InputError(
        given === undefined
          ? "this needs the server's token"
          : "this needs the server's token, and the one given is wrong",
        'unauthorized',
      );
    }
    return true;
  }
}
