// Files on their way to the server. They go on, one at a time, whichever screen is shown.

import { fileUrl } from "../../shared/address";
import { ApiError, refusal } from "../../shared/api";
import { errorText } from "../../shared/Notice";
import { Store } from "../../shared/store";
import { remember, remembered } from "../drafts";
import { follow, type Job } from "./jobs";

export interface Sending {
  file: File;
  collections: string[];
  versionOf?: { id: string; version: number };
  /** From 0 to 1, once its turn has come. */
  sent?: number;
  request: XMLHttpRequest;
}

export interface Refused {
  name: string;
  why: string;
  versionOf?: string;
}

/** Picked, and not yet sent. */
export const chosenFiles = new Store<File[]>([]);
export const outbox = new Store<Sending[]>([]);
export const refusals = new Store(remembered<Refused[]>("refusals") ?? []);
refusals.subscribe((list) => remember("refusals", list));

addEventListener("beforeunload", (event) => outbox.value.length && event.preventDefault());

export function send(file: File, to: Pick<Sending, "collections" | "versionOf">): void {
  const isOfThis = ({ name, versionOf }: Refused) => name === file.name && versionOf === to.versionOf?.id;
  refusals.set(refusals.value.filter((refused) => !isOfThis(refused)));
  outbox.set([...outbox.value, { file, ...to, request: new XMLHttpRequest() }]);
  sendNext();
}

export function refuse(refused: Refused): void {
  refusals.set([refused, ...refusals.value]);
}

export function dismiss(refused: Refused): void {
  refusals.set(refusals.value.filter((other) => other !== refused));
}

export function drop({ request }: Sending): void {
  request.abort();
  outbox.set(outbox.value.filter((other) => other.request !== request));
  sendNext();
}

function sendNext(): void {
  const [next] = outbox.value;
  if (!next || next.sent !== undefined) return;
  const advance = (sent: number) =>
    outbox.set(outbox.value.map((one) => (one.request === next.request ? { ...one, sent } : one)));
  advance(0);
  postInTurn(next, advance)
    .then((job) => job && follow(job, next.versionOf?.id))
    .catch((error) => refuse({ name: next.file.name, why: errorText(error), versionOf: next.versionOf?.id }))
    .finally(() => drop(next));
}

/** Hundreds of small files use up a token's requests, which is no reason to refuse any. */
async function postInTurn(sending: Sending, onProgress: (sent: number) => void): Promise<Job | undefined> {
  const { request } = sending;
  while (outbox.value.some((other) => other.request === request)) {
    try {
      return await post(sending, onProgress);
    } catch (error) {
      if (request.status !== 429) throw error;
      const seconds = Number(request.getResponseHeader("Retry-After")) || 1;
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    }
  }
  return undefined; // it was cancelled meanwhile
}

/** Not with fetch, which says nothing of how much has been sent. */
function post({ file, collections, versionOf, request }: Sending, onProgress: (sent: number) => void): Promise<Job> {
  const form = new FormData();
  form.append("file", file);
  for (const name of collections) form.append("collection", name);
  const url = versionOf
    ? fileUrl(["documents", versionOf.id, "versions"], { expected_version: versionOf.version })
    : fileUrl(["documents"]);
  return new Promise((resolve, reject) => {
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new ApiError(0, null, ""));
    request.onload = () =>
      request.status < 300 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.send(form);
  });
}
