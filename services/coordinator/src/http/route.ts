import { InputError, type CallerInfo } from '@ludus/contracts';
import {
  Injectable,
  SetMetadata,
  applyDecorators,
  createParamDecorator,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth, ApiExtension, ApiSecurity } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { callerOf } from '../access/admission.ts';

/** A `reader` is a member, or anyone without a token while reading is public. */
type Audience = Exclude<CallerInfo['role'], 'admin'> | 'reader';

const AUDIENCE = Symbol('audience');

/** Who may call the route besides admins. One that does not say is theirs alone, so none is open by mistake. */
export function Allow(...audience: Audience[]) {
  const isTokenOptional = audience.includes('reader') || audience.includes('visitor');
  return applyDecorators(
    SetMetadata(AUDIENCE, audience),
    ApiExtension('x-roles', ['admin', ...audience]),
    ApiBearerAuth(),
    // An empty requirement is OpenAPI's way to say that none will do too.
    ...(isTokenOptional ? [ApiSecurity({})] : []),
  );
}

export const AdminOnly = () => Allow();

/** Standings and replays. The answer must come from a builder, with the caller's `Visibility`. */
export const Public = () => Allow('reader');

const callerIn = (context: ExecutionContext) =>
  callerOf(context.switchToHttp().getRequest<FastifyRequest>());

/** The request's `Caller`. */
export const Who = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  callerIn(context),
);

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const caller = callerIn(context);
    const { role } = caller;
    const audience = this.reflector.get<Audience[] | undefined>(AUDIENCE, context.getHandler());
    if (role === 'admin' || audience?.includes(role)) return true;
    if (caller.mayRead && audience?.includes('reader')) return true;
    if (role === 'visitor') throw caller.lackOfToken();
    throw new InputError(
      role === 'worker'
        ? 'a worker token only fetches bots and games'
        : 'only an admin may do this',
      'forbidden',
    );
  }
}
