import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { Schemas } from "./api";

export type Token = Schemas["Token"];

const SCOPES: Token["scope"][] = ["read", "write", "admin"];

export const TokenContext = createContext<Token | null>(null);

/** Who is signed in. */
export function useToken(): Token {
  const token = useContext(TokenContext);
  if (!token) throw new Error("A screen is only shown once the token is known.");
  return token;
}

export function may(token: Token, scope: Token["scope"]): boolean {
  return SCOPES.indexOf(token.scope) >= SCOPES.indexOf(scope);
}

/** Names the browser's tab, and so the entry in its history. */
export function useTitle(title: string | null | undefined): void {
  useEffect(() => {
    if (title) document.title = `${title} · ibid`;
  }, [title]);
}
