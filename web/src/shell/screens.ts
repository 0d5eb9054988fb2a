import { EDITOR_SCREENS } from "../editor/screens";
import type { Screen } from "./screen";

export const SCREENS: Screen[] = [...EDITOR_SCREENS];
