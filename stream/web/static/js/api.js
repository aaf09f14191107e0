// Addresses are relative, so the page also works behind a proxy that adds a path.

const PATIENCE_MS = 10_000;

/** The JSON at `path`, or null if there is none. With a `body`, it is a POST. */
export async function api(path, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, {
    ...post,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 401) location.reload(); // That shows the sign-in page.
  if (response.status === 404 && !body) return null;
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({}));
    throw new Error(refusal.error ?? `The daemon answered ${response.status}.`);
  }
  return response.json();
}
