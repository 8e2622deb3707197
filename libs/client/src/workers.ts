import type { WorkerApi } from '@ludus/contracts';
import type { Connection } from './connection.ts';

export function workersOver(connection: Connection): WorkerApi {
  return {
    list: () => connection.json(['workers']),
    void: (name, body) =>
      connection.json(['workers', name, 'void'], { method: 'POST', body, patient: true }),
  };
}
