import { InputError, parseAttributeName, parseInput } from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import * as z from 'zod';
import { documentOf } from './evaluations/documents.ts';
import { gate, gateDocument } from './evaluations/gate.ts';
import { withBreakdown, wrapUp } from './evaluations/reports.ts';
import { compare, judge, run, tune } from './evaluations/start.ts';
import { Ludus } from './ludus.ts';
import type { Conclusion } from './playing/follow.ts';
import {
  CallOptions,
  CompareFields,
  GateFields,
  JudgeFields,
  OpenOptions,
  RunFields,
  TuneFields,
  type PlayFields,
} from './requests.ts';
import { readSettings } from './settings.ts';

/** What a program is given: each call is validated, and returns the document that its command prints with --json. */
export function openForProgram(given: unknown) {
  const options = parseInput(OpenOptions, given, 'openLudus');
  const instance = { games: new GameCatalog(), settings: readSettings(options) };
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();

  const reporting =
    <Fields extends PlayFields & { feedback?: string; by?: string }>(
      start: (ludus: Ludus, fields: Fields) => Promise<Conclusion>,
    ) =>
    async (ludus: Ludus, fields: Fields) => {
      const { by } = fields;
      if (by !== undefined) parseAttributeName(by);
      const { report, cutShort } = await start(ludus, fields);
      await wrapUp(ludus, report, cutShort ? undefined : fields.feedback);
      return documentOf(await withBreakdown(ludus, report, { by }), options);
    };

  async function answerGate(ludus: Ludus, fields: GateFields) {
    const outcome = await gate(ludus, fields);
    if (outcome.report) await wrapUp(ludus, outcome.report);
    return gateDocument(outcome, options);
  }

  function offer<Fields extends PlayFields>(
    name: string,
    schema: z.ZodType<Fields>,
    answer: (ludus: Ludus, fields: Fields) => Promise<object>,
  ) {
    return async <Result>(request: unknown, callOptions: unknown = {}) => {
      const fields = parseInput(schema, request, name);
      const { signal: own, onProgress } = parseInput(CallOptions, callOptions, `${name}'s options`);
      // A listener that throws stops the call as a signal would, and the call then rejects with its error.
      const thrown = new AbortController();
      const guard =
        <News>(listener: ((news: News) => void) | undefined) =>
        (news: News) => {
          try {
            listener?.(news);
          } catch (error) {
            thrown.abort(error);
          }
        };
      const signal = AbortSignal.any([closing.signal, thrown.signal, ...(own ? [own] : [])]);
      signal.throwIfAborted();
      const listeners = {
        onProgress: guard(onProgress),
        onNotice: guard(options.onNotice),
        onWarning: guard(options.onWarning),
      };
      const { jobs, sandbox, maxTime } = fields;
      const ludus = new Ludus(
        { ...options, ...listeners, jobs, sandbox, maxTime, signal },
        instance,
      );
      const call = ludus
        .closeAfter(answer(ludus, fields))
        .finally(() => thrown.signal.throwIfAborted());
      calls.add(call);
      return JSON.parse(JSON.stringify(await call.finally(() => calls.delete(call)))) as Result;
    };
  }

  return {
    run: offer('run', RunFields, reporting(run)),
    compare: offer('compare', CompareFields, reporting(compare)),
    gate: offer('gate', GateFields, answerGate),
    judge: offer('judge', JudgeFields, reporting(judge)),
    tune: offer('tune', TuneFields, reporting(tune)),
    async close() {
      closing.abort(new InputError('this Ludus has been closed', 'conflict'));
      await Promise.allSettled(calls);
    },
  };
}
