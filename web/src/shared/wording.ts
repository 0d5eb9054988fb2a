// The server writes in English, for any client. This makes its messages fit for a reader of this page.

import { language } from "./language";
import { SENTENCES } from "./sentences";

const COMMAND = /`ibid\b|\bibid\.toml|(?:^|[\s`])--[a-z]|\bIBID_[A-Z]/;

/** A message without the sentences that name a command or a setting, which a reader here cannot use. */
export function withoutCommands(message: string): string {
  const sentences = message.split(/(?<=[.?!])\s+(?=[A-Z`])/);
  return sentences.filter((sentence) => !COMMAND.test(sentence)).join(" ");
}

const PATTERNS = SENTENCES.map(([english, chinese]) => {
  const literals = english.split("{}").map((part) => part.replace(/[.()?]/g, "\\$&"));
  // A value stays within its sentence, though a name such as "Example Inc." has a full stop.
  return { pattern: new RegExp(`^${literals.join("((?:(?!\\. [A-Z“]).)+?)")}(?: (?=[A-Z“])|$)`), chinese };
});

/** A message about a number or a claim, in the reader's language. A sentence that is not known stays as it is. */
export function worded(message: string): string {
  const own = withoutCommands(message);
  return language === "zh" ? inChineseUnits(inChinese(own)) : own;
}

const POWERS: Record<string, number> = { thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };

/** Outside quotation marks, 3.6987 billion CNY is 36.987 亿 CNY. */
function inChineseUnits(message: string): string {
  return message.replace(/“[^”]*”|(\d[\d,.]*) (thousand|million|billion|trillion)\b/g, (whole, digits, word) => {
    if (!digits) return whole;
    const amount = Number(digits.replaceAll(",", "")) * (POWERS[word] as number);
    const [unit, name] = amount >= 1e8 ? [1e8, "亿"] : [1e4, "万"];
    return `${(amount / unit).toLocaleString("zh-CN", { maximumSignificantDigits: 12 })} ${name}`;
  });
}

function inChinese(message: string): string {
  for (const { pattern, chinese } of PATTERNS) {
    const found = pattern.exec(message);
    if (found)
      return chinese.replace(/\{(\d)\}/g, (_, place) => found[place] ?? "") + inChinese(message.slice(found[0].length));
  }
  const end = message.search(/\. [A-Z“]/);
  return end < 0 ? message : message.slice(0, end + 2) + inChinese(message.slice(end + 2));
}
