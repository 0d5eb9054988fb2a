import createClient from "openapi-fetch";
import type { Readable } from "openapi-typescript-helpers";
import type { components, paths } from "../../generated/api";

/** As the client gives them, which makes arrays of tuples. */
export type Schemas = { [Name in keyof components["schemas"]]: Readable<components["schemas"][Name]> };

/** The server's address with any proxy's prefix. The app is one page, so that is the page's own folder. */
export const ROOT = new URL(".", location.href).href;

export const api = createClient<paths>({ baseUrl: ROOT });

export class ApiError extends Error {
  /** `status` is 0 where the server did not answer. The message is the server's own, in English. */
  constructor(
    readonly status: number,
    readonly kind: string | null,
    detail: string,
    readonly values: Schemas["Problem"]["values"] = {},
  ) {
    super(detail);
  }
}

/** For a refusal that came by another way than `api`. */
export function refusal(status: number, body: unknown): ApiError {
  if (status === 401) location.reload(); // which gives the sign-in form, at this address
  const { kind, detail, values } = (body ?? {}) as Partial<Schemas["Refusal"]>;
  return new ApiError(status, kind ?? null, detail ?? "", values);
}

/** The data of a call of `api`, or else an ApiError. */
export async function answer<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch((failure: unknown) => {
    throw failure instanceof TypeError ? new ApiError(0, null, "") : failure;
  });
  if (!response.ok) throw refusal(response.status, error);
  return data as T;
}

/** Saves the file that a call of `api` with `parseAs: "blob"` gives. */
export async function download(call: Promise<{ data?: Blob; error?: unknown; response: Response }>): Promise<void> {
  const href = URL.createObjectURL(await answer(call));
  const name = (await call).response.headers.get("content-disposition")?.split("filename*=UTF-8''")[1];
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name ?? "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
