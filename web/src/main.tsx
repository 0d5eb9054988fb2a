import "./shell/base.css";
import { render } from "preact";
import { language } from "./shared/language";
import { App } from "./shell/App";

document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
render(<App />, document.getElementById("app") as HTMLElement);
