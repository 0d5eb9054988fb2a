import "./editor.css";
import type { Screen } from "../shell/screen";
import { ReleasesScreen } from "./releases/ReleasesScreen";
import { WaitingCount } from "./review/Queue";
import { ReviewScreen } from "./review/ReviewScreen";
import { t } from "./texts";
import { SendingCount, UploadScreen } from "./upload/UploadScreen";

export const EDITOR_SCREENS: Screen[] = [
  { name: "upload", view: UploadScreen, tab: t.tabs.upload, badge: SendingCount, scope: "write" },
  { name: "review", view: ReviewScreen, tab: t.tabs.review, badge: WaitingCount, scope: "write" },
  { name: "releases", view: ReleasesScreen, tab: t.tabs.releases, scope: "write" },
];
