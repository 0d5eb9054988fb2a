// The server's jobs, asked for again and again while somebody looks at them or a file sent from this tab is being read.

import { useEffect } from "preact/hooks";
import { answer, api, type Schemas } from "../../shared/api";
import { baseChanged } from "../../shared/loading";
import { Store, useStore } from "../../shared/store";

export type Job = Schemas["JobInfo"];

const WHILE_BUSY = 1000; // milliseconds
const WHILE_IDLE = 5000;

export const jobs = new Store<{ list?: Job[]; error?: unknown }>({});
/** The jobs of this tab, each with the document that it was sent as the next version of. */
export const ownJobs = new Map<string, string | undefined>();
let [watchers, turn] = [0, 0];
let timer: number | undefined;

export function isRunning({ state }: Job): boolean {
  return state === "queued" || state === "running";
}

export function ownRunning(list: Job[] = []): Job[] {
  return list.filter((job) => ownJobs.has(job.id) && isRunning(job));
}

export function follow(job: Job, versionOf?: string): void {
  ownJobs.set(job.id, versionOf);
  jobs.set({ list: [job, ...(jobs.value.list ?? []).filter(({ id }) => id !== job.id)] });
  turn++; // an answer that is on its way may lack this job
  clearTimeout(timer);
  timer = setTimeout(refresh, WHILE_BUSY);
}

export async function refresh(): Promise<void> {
  clearTimeout(timer);
  const own = ++turn;
  const outcome = await answer(api.GET("/v1/jobs")).then(
    (list) => ({ list }),
    (error: unknown) => ({ list: jobs.value.list, error }),
  );
  if (own !== turn) return; // a later answer is on its way
  const [before, now] = [ownRunning(jobs.value.list), ownRunning(outcome.list)];
  jobs.set(outcome);
  if (now.length < before.length) baseChanged();
  if (watchers || now.length) timer = setTimeout(refresh, outcome.list?.some(isRunning) ? WHILE_BUSY : WHILE_IDLE);
}

export function useJobs() {
  useEffect(() => {
    watchers++;
    refresh();
    return () => void watchers--;
  }, []);
  return useStore(jobs);
}
