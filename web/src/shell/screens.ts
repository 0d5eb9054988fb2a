import { DocumentScreen } from "../document/DocumentScreen";
import { DocumentsScreen } from "../documents/DocumentsScreen";
import { t as documents } from "../documents/texts";
import { EDITOR_SCREENS } from "../editor/screens";
import { SearchScreen } from "../search/SearchScreen";
import { t as search } from "../search/texts";
import type { Screen } from "./screen";

export const SCREENS: Screen[] = [
  { name: "search", view: SearchScreen, tab: search.search },
  { name: "documents", view: DocumentsScreen, tab: documents.documents },
  { name: "document", view: DocumentScreen },
  { name: "hit", view: DocumentScreen },
  ...EDITOR_SCREENS,
];
