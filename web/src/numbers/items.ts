import { answer, api } from "../shared/api";
import type { Option } from "../shared/Combobox";
import { language } from "../shared/language";
import { useLoad } from "../shared/loading";

// An id of one word may be a plain word too, so it counts only in quotation marks or where a message names an item.
const ID_IN_MESSAGE =
  /(?<=“)[a-z_]+(?=”)|\b[a-z]+(?:_[a-z]+)+\b|\b[a-z]+(?= is in doubt|, from which|, which the documents| (?:for|in another) (?:FY|TTM|\d|period))/g;

/** The known line items, by their names in the reader's language. Anything else is called as it was typed. */
export function useItems() {
  const items = useLoad((signal) => answer(api.GET("/v1/items", { signal })), []).data ?? [];

  function nameOf(id: string): string {
    const item = items.find((one) => one.id === id);
    if (!item) return id;
    return (language === "zh" && item.chinese) || item.english.replace(/^\w/, (first) => first.toUpperCase());
  }

  function matching(typed: string): Option[] {
    const sought = typed.toLowerCase();
    const fitting = items.filter(({ id, names }) => [id, ...names].some((name) => name.toLowerCase().includes(sought)));
    const options = fitting.map(({ id }) => ({ value: id, label: nameOf(id), hint: id }));
    const starts = ({ label }: Option) => Number(label.toLowerCase().startsWith(sought));
    return options.toSorted((a, b) => starts(b) - starts(a));
  }

  /** A message of the server's, with names in place of the ids that it quotes. */
  const named = (message: string) => message.replace(ID_IN_MESSAGE, nameOf);
  const inWords = (formula: string) => formula.replace(/"[^"]*"|'[^']*'|\w+/g, nameOf);

  return { nameOf, matching, named, inWords };
}
