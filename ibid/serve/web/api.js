// Paths are relative, so that the page works below a proxy's prefix.

export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function withQuery(target, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${target}?${query}` : target;
}

export async function api(target, body, method = body ? "POST" : "GET") {
  const json = body && !(body instanceof FormData);
  const headers = json ? { "Content-Type": "application/json" } : {};
  const response = await fetch(`v1/${target}`, { method, headers, body: json ? JSON.stringify(body) : body });
  if (response.status === 401) location.reload();
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `HTTP ${response.status}`);
}
