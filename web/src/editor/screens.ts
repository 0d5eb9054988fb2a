import type { Screen } from "../shell/screen";

export const EDITOR_SCREENS: Screen[] = [];
