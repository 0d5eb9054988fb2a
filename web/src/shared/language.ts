export type Language = "en" | "zh";

// A cookie, since the server writes the sign-in page in that language too.
const COOKIE = "ibid_language";
const chosen = document.cookie.match(`${COOKIE}=(en|zh)`)?.[1] ?? navigator.language;

export const language: Language = chosen.startsWith("zh") ? "zh" : "en";
export const locale = language === "zh" ? "zh-CN" : "en-US";

export function switchLanguage(): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${COOKIE}=${language === "zh" ? "en" : "zh"}; max-age=31536000; samesite=lax`;
  location.reload();
}

/** A screen's texts in the reader's language. The Chinese ones must have the keys and parameters of the English. */
export function messages<Texts>(texts: { en: Texts; zh: NoInfer<Texts> }): Texts {
  return texts[language];
}

/** "1 page" or "1,200 pages", for English texts. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}
