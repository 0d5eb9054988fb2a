import { address, go } from "../../shared/address";
import type { Schemas } from "../../shared/api";
import type { Mark } from "../../source/geometry";
import { announce } from "../outcomes";
import type { Picked } from "../slots";

export type ReviewFile = Schemas["ReviewFile"];
export type Finding = Schemas["FindingInfo"];

/** With where it is printed. */
export interface Chosen extends Omit<Picked, "corrections"> {
  page?: number | null;
  bbox?: Mark["bbox"] | null;
}

/** Those that hold the file come first, and the accepted ones last. */
export function byUrgency(findings: Finding[]): Finding[] {
  const rank = ({ accepted, severity }: Finding) => (accepted ? 2 : severity === "hold" ? 0 : 1);
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

/** A file that a decision has let in goes on under its document's id. */
export function afterDecision(outcome: Schemas["Reviewed"]): void {
  if (outcome.document) go(address(["review", outcome.document]), { replace: true });
  announce(outcome);
}
