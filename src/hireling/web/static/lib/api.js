// Calls the console's REST API.

// The token leaves the address bar at once, so that it is not copied or shown along with it.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", `/${location.hash}`);
}
const token = localStorage.getItem("token") ?? "";

/** An address for what cannot send a header: a link, a frame, an event stream. */
export const address = (path, query) => `/api${path}?${new URLSearchParams({ ...query, token })}`;

export const get = (path) => call(path, {});
export const post = (path, body = {}) => call(path, { method: "POST", body: JSON.stringify(body) });

async function call(path, request) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(`/api${path}`, { ...request, headers }).catch(() => {
    throw new Error("The console does not answer. Start it again with `hireling serve`, and open its new link.");
  });
  if (response.status === 401) throw new Error("This page has no valid token. Open the link that the console printed.");
  if (!response.ok) throw new Error((await response.json().catch(() => null))?.detail ?? response.statusText);
  return response.status === 204 ? null : response.json();
}
