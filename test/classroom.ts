// A server with a token for each role, and its workers if there is a Redis.

import { freshPostgres, freshRedis, hasPostgres, hasRedis } from './backends.ts';
import { startService } from './command.ts';

export async function openClassroom(settings = {}) {
  const tokens = { admin: 'the-admin', worker: 'the-worker', wrong: 'ludus_wrong' };
  const shared = {
    LUDUS_SANDBOX: 'none',
    ...(hasRedis && { LUDUS_REDIS_URL: await freshRedis() }),
  };
  const server = await startService(`serve --jobs ${hasRedis ? 0 : 1}`, {
    env: {
      ...shared,
      ...(hasPostgres && { LUDUS_DATABASE_URL: await freshPostgres() }),
      LUDUS_ADMIN_TOKEN: tokens.admin,
      LUDUS_WORKER_TOKEN: tokens.worker,
      ...settings,
    },
  });
  const envOf = (who) => ({ ...shared, LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens[who] });
  if (hasRedis) await startService('worker --jobs 1', { env: envOf('worker') });
  return { ...server, tokens, envOf, call: callerOf(server, tokens) };
}

/** `route` is as in `GET evaluations`, and `who` is a key of `tokens`. */
export const callerOf =
  ({ url }, tokens) =>
  async (who, route, body = undefined, headers = {}) => {
    const [method, path] = route.split(' ');
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${url}/api/v1/${path}`, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(tokens[who] && { authorization: `Bearer ${tokens[who]}` }),
        ...(isJson && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    const text = await response.text();
    const json = /[/+]json/.test(response.headers.get('content-type')) ? JSON.parse(text) : null;
    return { status: response.status, headers: response.headers, text, json };
  };

export function botForm(name, source, fields = {}) {
  const form = new FormData();
  for (const [field, value] of Object.entries({ game: 'fruitbots', name, ...fields }))
    form.append(field, value);
  form.append('file', new Blob([source]), 'bot.js');
  return form;
}
