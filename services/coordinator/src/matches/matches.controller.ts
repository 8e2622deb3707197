import {
  CsvQuery,
  LogEntry,
  Match,
  MatchQuery,
  NDJSON_TYPE,
  PublicReplay,
  Repeat,
  RepeatQuery,
  pageOf,
} from '@ludus/contracts';
import { Controller } from '@nestjs/common';
import * as z from 'zod';
import { Answers, Api, CSV_TYPE, Id, Query, Route, streamed } from '../http/route.ts';

const StreamQuery = MatchQuery.omit({ limit: true });
type StreamQuery = z.infer<typeof StreamQuery>;

@Controller()
export class MatchesController {
  @Route('GET evaluations/:id/matches', 'reader')
  @Answers("A page of an evaluation's matches, in schedule order", pageOf(Match))
  list(@Api() api: Api, @Id() id: string, @Query(MatchQuery) query: MatchQuery) {
    return api.matches.list(id, query);
  }

  @Route('GET evaluations/:id/matches.ndjson', 'reader')
  @Answers("An evaluation's matches, one JSON object a line", NDJSON_TYPE)
  async ndjson(@Api() api: Api, @Id() id: string, @Query(StreamQuery) query: StreamQuery) {
    return streamed(await api.matches.ndjson(id, query), NDJSON_TYPE);
  }

  @Route('GET evaluations/:id/matches.csv', 'reader')
  @Answers("An evaluation's matches as CSV, with a header unless there is a cursor", 'text/csv')
  async csv(@Api() api: Api, @Id() id: string, @Query(CsvQuery) query: CsvQuery) {
    return streamed(await api.matches.csv(id, query), CSV_TYPE);
  }

  @Route('GET matches/:id', 'reader')
  @Answers("A match's result", Match)
  get(@Api() api: Api, @Id() id: string) {
    return api.matches.get(id);
  }

  @Route('GET matches/:id/replay', 'reader')
  @Answers("A match's actions, CPU times and faults", PublicReplay)
  replay(@Api() api: Api, @Id() id: string) {
    return api.matches.replay(id);
  }

  @Route('GET matches/:id/logs', 'member')
  @Answers('What the bots logged in a match; for a member, their own bots', z.array(LogEntry))
  logs(@Api() api: Api, @Id() id: string) {
    return api.matches.logs(id);
  }
}

@Controller()
export class RepeatsController {
  @Route('POST matches/:id/repeat', 'reader')
  @Answers('Has a worker play a match again, for logs or a replay that were not kept', Repeat, 202)
  request(@Api() api: Api, @Id() id: string, @Query(RepeatQuery) query: RepeatQuery) {
    return api.matches.requestRepeat(id, query);
  }

  @Route('GET matches/:id/repeat', 'reader')
  @Answers('How far that is, and then the match as it was played again', Repeat)
  look(@Api() api: Api, @Id() id: string, @Query(RepeatQuery) query: RepeatQuery) {
    return api.matches.getRepeat(id, query);
  }
}
