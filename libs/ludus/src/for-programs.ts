import { InputError, parseInput } from '@ludus/contracts';
import * as z from 'zod';
import { openLudus } from './open.ts';
import type { Conclusion } from './playing/follow.ts';
import {
  CallOptions,
  CompareFields,
  JudgeFields,
  OpenOptions,
  RunFields,
  TuneFields,
} from './requests.ts';

/** What a program is given: each call is validated, and returns the document that its command prints with --json. */
export function openForProgram(options: unknown) {
  const { evaluations, reports, workspace } = openLudus(
    parseInput(OpenOptions, options, 'openLudus'),
  );
  // A bad setting is refused now, and later changes to the environment do not count.
  void workspace.settings;
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();
  let closed: Promise<void> | undefined;

  function offer<Fields extends { game: string; feedback?: string }>(
    name: string,
    schema: z.ZodType<Fields>,
    start: (fields: Fields, call: CallOptions) => Promise<Conclusion>,
  ) {
    const answer = async (request: unknown, callOptions: unknown) => {
      const fields = parseInput(schema, request, name);
      const given = parseInput(CallOptions, callOptions, `the options of ${name}`);
      const call = {
        ...given,
        signal: AbortSignal.any([closing.signal, given.signal ?? []].flat()),
      };
      call.signal.throwIfAborted();
      const { report, cutShort } = await start(fields, call);
      reports.remarkOn(report);
      if (report.kind === 'judge' && fields.feedback !== undefined && !cutShort)
        await reports.writeFeedback(report, fields.feedback, call);
      return JSON.stringify(reports.documentOf(report));
    };
    return async <Result>(request: unknown, callOptions: unknown = {}) => {
      const call = answer(request, callOptions);
      calls.add(call);
      return JSON.parse(await call.finally(() => calls.delete(call))) as Result;
    };
  }

  return {
    run: offer('run', RunFields, evaluations.run),
    compare: offer('compare', CompareFields, evaluations.compare),
    judge: offer('judge', JudgeFields, evaluations.judge),
    tune: offer('tune', TuneFields, evaluations.tune),
    close() {
      closing.abort(new InputError('this Ludus has been closed', 'conflict'));
      return (closed ??= Promise.allSettled(calls).then(() => workspace.close()));
    },
  };
}
