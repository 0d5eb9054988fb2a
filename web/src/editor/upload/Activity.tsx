import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { address } from "../../shared/address";
import { answer, api } from "../../shared/api";
import { IconButton } from "../../shared/controls";
import { dateTime, dotted } from "../../shared/format";
import { useAction } from "../../shared/loading";
import { Failure, type Tone } from "../../shared/Notice";
import { problemText } from "../../shared/problems";
import { collectionsText } from "../outcomes";
import { isRunning, type Job, refresh } from "./jobs";
import { dismiss, drop, type Refused, type Sending } from "./outbox";
import { t } from "./texts";

type State = keyof typeof t.states;

const TONES: Partial<Record<State, Tone>> = {
  sending: "info",
  running: "info",
  refused: "bad",
  failed: "bad",
  held: "warn",
  done: "good",
  added: "good",
  replaced: "good",
};

/** Each upload, from being sent to being published. */
export function Activity({ sending, refused, jobs }: { sending: Sending[]; refused: Refused[]; jobs: Job[] }) {
  if (!sending.length && !refused.length && !jobs.length) return null;
  return (
    <ul class="lines card activity">
      {refused.map((one, index) => (
        <Line key={`refused ${index}`} state="refused" name={one.name} stop={[t.dismiss(one.name), () => dismiss(one)]}>
          <p class="fault" role="alert">
            {one.why}
          </p>
        </Line>
      ))}
      {sending.map((one, index) => (
        <Line
          key={`sending ${index}`}
          state={one.sent === undefined ? "unsent" : "sending"}
          name={one.file.name}
          stop={[t.cancel(one.file.name), () => drop(one)]}
        >
          {one.sent !== undefined && <Progress share={one.sent} text={`${Math.floor(100 * one.sent)}%`} />}
        </Line>
      ))}
      {jobs.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
    </ul>
  );
}

interface LineProps {
  state: State;
  name: string;
  href?: string | null;
  about?: string;
  stop?: [label: string, action: () => void] | false;
  children: ComponentChildren;
}

function Line({ state, name, href, about, stop, children }: LineProps) {
  return (
    <li>
      <span class={`badge ${TONES[state] ?? ""}`}>{t.states[state]}</span>
      <div class="what">
        {href ? <a href={href}>{name}</a> : name}
        <div class="small">{children}</div>
      </div>
      <span class="sent-to quiet small">{about}</span>
      {stop && <IconButton icon={X} label={stop[0]} onClick={stop[1]} />}
    </li>
  );
}

function JobLine({ job }: { job: Job }) {
  const cancelling = useAction(async () => {
    await answer(api.DELETE("/v1/jobs/{job}", { params: { path: { job: job.id } } }));
    await refresh();
  });
  const stopping = isRunning(job) ? t.cancel : job.state === "failed" && t.dismiss;
  return (
    <Line
      state={job.outcome ?? job.state}
      name={job.name}
      href={job.document && address(["document", job.document])}
      about={dotted(collectionsText(job.collections), job.state === "done" && job.release, dateTime(job.created_at))}
      stop={stopping ? [stopping(job.name), cancelling.run] : false}
    >
      <JobDetail job={job} />
      <Failure error={cancelling.error} />
    </Line>
  );
}

function JobDetail({ job: { state, pages, pages_done: done, held_as, problem, replaced, outcome } }: { job: Job }) {
  const why = problem && problemText(problem);
  if (state === "running") {
    return done < pages ? (
      <Progress share={done / pages} text={t.pagesRead(done, pages)} />
    ) : (
      <Progress text={t.indexing} />
    );
  }
  if (held_as)
    return (
      <p>
        {t.heldWhy} <a href={address(["review", held_as])}>{t.review}</a>
      </p>
    );
  if (state === "failed") return <p class="fault">{why ?? t.unreadable}</p>;
  return <p class="quiet">{replaced ? t.replaced(replaced.version) : outcome === "unchanged" ? t.same : why}</p>;
}

function Progress({ share, text }: { share?: number; text: string }) {
  return (
    <p class="row quiet">
      <progress key={share === undefined} value={share} aria-label={text} /> {text}
    </p>
  );
}
