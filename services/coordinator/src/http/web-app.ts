import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { fileURLToPath } from 'node:url';

declare const LUDUS_BUNDLE_URL: string;

/** The app routes these itself. Any other path is a 404, as a client of the API expects. */
const SECTIONS = ['evaluations', 'matches', 'ladders', 'bots', 'cluster', 'account', 'join'];
/** Charts bring their own style elements, and the picture of a user's game is a data URL. */
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/** The frame that runs a user's game has no origin, however it is opened, and no network. */
const REFEREE_POLICY =
  "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; worker-src blob:; frame-ancestors 'self'";

/** Files alone, which need no token: every figure on a page comes from the API. */
export async function webApp(fastify: FastifyInstance): Promise<void> {
  const root = fileURLToPath(new URL('web', LUDUS_BUNDLE_URL));
  await fastify.register(fastifyStatic, { root, prefix: '/assets/', index: false });
  fastify.addHook('onSend', async ({ url }, reply) => {
    reply.header(
      'content-security-policy',
      url === '/assets/referee.html' ? REFEREE_POLICY : POLICY,
    );
  });
  for (const path of ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])])
    fastify.get(path, (_request, reply) => reply.sendFile('index.html'));
}
