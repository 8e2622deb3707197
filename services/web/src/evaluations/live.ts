import type { EvaluationProgress } from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useEffect, useState } from 'react';
import { api, queries } from '../api/client.ts';

const STANDINGS_MS = 1000;
const RECONNECT_MS = 2000;

/** Not an EventSource, which cannot send a token. */
async function listen(
  id: string,
  signal: AbortSignal,
  hear: (progress: EvaluationProgress) => void,
) {
  while (!signal.aborted) {
    try {
      const events = (await api().openEvents(id, signal))
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      for (let event = await events.read(); !event.done; event = await events.read())
        hear(JSON.parse(event.value.data) as EvaluationProgress);
    } catch {
      // The query that runs beside this shows that the server is away.
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** An evaluation that keeps itself up to date while it runs. */
export function useLiveEvaluation(id: string) {
  const [progress, setProgress] = useState<EvaluationProgress>();
  const query = useQuery({
    queryKey: ['evaluation', id],
    queryFn: () => api().getEvaluation(id),
    // Large standings take longer to fetch and to draw.
    refetchInterval: ({ state: { data } }) =>
      data?.status === 'running' && STANDINGS_MS * (1 + data.spec.entrants.length / 50),
  });
  const running = query.data?.status === 'running';
  useEffect(() => {
    if (!running) return;
    const stop = new AbortController();
    void listen(id, stop.signal, (now) => {
      setProgress(now);
      if (now.status !== 'running')
        void queries.invalidateQueries({ queryKey: ['evaluation', id] });
    });
    return () => stop.abort();
  }, [id, running]);
  const { data, error, refetch } = query;
  const newer = running && progress?.status === 'running' && progress.played >= (data?.played ?? 0);
  return {
    data: data && newer ? { ...data, ...progress } : data,
    error,
    refetch,
  };
}
