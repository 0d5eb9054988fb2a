// How an amount in base units is written: in the reader's own large units, and never with a digit that it lacks.

import { language, locale, messages } from "./language";

const t = messages({
  en: {
    scales: [
      [1e9, "billion"],
      [1e6, "million"],
    ] as [number, string][],
    units: { times: "times", days: "days", shares: "shares", "per share": "per share" } as Record<string, string>,
  },
  zh: {
    scales: [
      [1e8, "亿"],
      [1e4, "万"],
    ],
    units: { times: "倍", days: "天", shares: "股", "per share": "每股" },
  },
});

export interface Amount {
  amount: number;
  currency?: string | null;
  unit?: string | null;
}

/** The unit in which some like amounts are shown together. */
export interface Measure {
  divisor: number;
  name: string;
}

const isShare = (unit?: string | null) => unit === "fraction" || unit === "%";

/** Statements in English are read in millions up to a trillion. */
export function measureOf(amounts: Amount[]): Measure {
  const { currency, unit } = amounts[0] ?? {};
  if (isShare(unit)) return { divisor: 0.01, name: "%" };
  const largest = Math.max(...amounts.map(({ amount }) => Math.abs(amount)));
  const fits = ([scale]: [number, string]) => largest >= (language === "en" && scale === 1e9 ? 1e12 : scale);
  const [divisor, word] = t.scales.find(fits) ?? [1, ""];
  const parts = language === "zh" ? [word, currency] : [currency, word];
  return { divisor, name: [...parts, unit && (t.units[unit] ?? unit)].filter(Boolean).join(" ") };
}

/** To two places, or for a small number to three digits. */
export function inMeasure(amount: number, { divisor }: Measure): string {
  const scaled = amount / divisor;
  return scaled.toLocaleString(
    locale,
    Math.abs(scaled) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 },
  );
}

export function rounded(amount: Amount): string {
  const leads = language === "en" && amount.currency; // USD 1,146 million, but 11.46 亿 USD
  const measure = measureOf([leads ? { ...amount, currency: null } : amount]);
  const digits = inMeasure(amount.amount, measure);
  return measure.name === "%" ? `${digits}%` : [leads, digits, measure.name].filter(Boolean).join(" ");
}

export function exact({ amount, currency, unit }: Amount): string {
  const digits = (value: number) => value.toLocaleString(locale, { maximumSignificantDigits: 15 });
  if (isShare(unit)) return `${digits(amount * 100)}%`;
  return [digits(amount), currency, unit && (t.units[unit] ?? unit)].filter(Boolean).join(" ");
}
