// The script of the sandboxed frame. It starts the worker, and passes messages on.

/** The bundle of worker-main.ts. */
declare const LUDUS_WORKER_SOURCE: string;

onmessage = ({ data: script, source, ports: [page] }: MessageEvent<string>) => {
  if (source !== parent || !page) return;
  const worker = new Worker(URL.createObjectURL(new Blob([script, LUDUS_WORKER_SOURCE])));
  worker.onmessage = ({ data }) => page.postMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    page.postMessage({ error: event.message || 'its script cannot be started' });
  };
  page.onmessage = ({ data }) => worker.postMessage(data);
};

export {};
