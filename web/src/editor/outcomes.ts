import { ApiError, type Schemas } from "../shared/api";
import { baseChanged } from "../shared/loading";
import { toast } from "../shared/toast";
import { t } from "./texts";

/** Says what has become of a change, and loads what is on the screen again. */
export function announce({ release, changed, refused }: Schemas["Published"]): void {
  toast(refused ? t.notActivated : changed && release ? t.published(release) : t.recorded);
  baseChanged();
}

export function isConflict(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status === 409;
}

export function collectionsText(names: string[]): string {
  return t.list(names.map(t.quoted)) || t.noCollection;
}
