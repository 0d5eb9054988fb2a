// What editors get in the readers' screens.

import type { ComponentType } from "preact";
import type { Schemas } from "../shared/api";
import { DocumentActions } from "./document/DocumentActions";
import { PickedActions } from "./document/PickedActions";
import { FirstUpload } from "./upload/FirstUpload";

/** A block, or the cell at `row` and `column` (from 1) of the table `target`. */
export interface Picked {
  target: string;
  row?: number;
  column?: number;
  text: string;
  /** Those made here, the oldest first. */
  corrections: Schemas["Correction"][];
}

export interface OfDocument {
  document: Schemas["DocumentInfo"];
  release: string;
  /** False where an earlier release is shown, which cannot be changed. */
  active: boolean;
}

interface Slots {
  /** In the header of the document view. */
  DocumentActions?: ComponentType<OfDocument>;
  /** In the bar that describes the picked cell or block. */
  PickedActions?: ComponentType<OfDocument & { picked: Picked }>;
  /** In place of the search and the list, while the reader has no documents. */
  FirstUpload?: ComponentType;
}

export const slots: Slots = { DocumentActions, PickedActions, FirstUpload };
