import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { ApiError } from "./api";
import { language } from "./language";
import type { Loaded } from "./loading";
import { problemText } from "./problems";
import { t } from "./texts";
import { withoutCommands } from "./wording";

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };
export type Tone = keyof typeof ICONS;

export function Notice({ tone = "info", children }: { tone?: Tone; children: ComponentChildren }) {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

/** The server's own words, below a text that says the gist in the reader's language. */
export function ServerDetail({ message }: { message: string }) {
  const detail = withoutCommands(message);
  if (!detail) return null;
  if (language === "en") return <p class="detail">{detail}</p>;
  return (
    <details class="detail">
      <summary>{t.details}</summary>
      <p lang="en">{detail}</p>
    </details>
  );
}

type ErrorKind = keyof typeof t.errors;
const KIND_OF_STATUS: Record<number, ErrorKind> = {
  0: "offline",
  401: "signed_out",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  422: "usage",
  429: "too_many",
};

/** What went wrong, by its kind, in the reader's language. */
export function errorText(error: unknown): string {
  if (!(error instanceof ApiError)) return t.errors.unexpected;
  return problemText(error) ?? t.errors[KIND_OF_STATUS[error.status] ?? "unavailable"];
}

/** Shows nothing while there is no error. */
export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  if (!error) return null;
  const isWorded = error instanceof ApiError && problemText(error);
  const mayPass = !(error instanceof ApiError) || error.status === 0 || error.status >= 429;
  return (
    <Notice tone="bad">
      <p>{errorText(error)}</p>
      {error instanceof Error && !isWorded && <ServerDetail message={error.message} />}
      {retry && mayPass && (
        <button type="button" onClick={retry}>
          {t.retry}
        </button>
      )}
    </Notice>
  );
}

export function Spinner({ label = t.loading }: { label?: string }) {
  return (
    <p class="spinner" role="status">
      {label}
    </p>
  );
}

/** What `useLoad` gives: a spinner, then the failure or the children. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (loaded.error) return <Failure error={loaded.error} retry={loaded.reload} />;
  if (loaded.data === undefined) return loaded.loading ? <Spinner /> : null;
  return <>{children(loaded.data)}</>;
}

/** What a screen shows in place of a list that has nothing. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
