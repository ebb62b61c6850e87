// The one way to talk to the server.

const signIn = document.querySelector("#sign-in");

/** An error has the response's `status`, or none if no reply came. */
export async function api(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      "Content-Type": "application/json",
      "X-Ontokeep-Actor": encodeURIComponent(document.querySelector("#actor").value),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(() => Promise.reject(new Error("The server does not answer. Is `ontokeep serve` still running?")));
  if (response.status === 401) {
    signIn.querySelector(".fail").hidden = !token;
    if (!signIn.open) signIn.showModal();
    signIn.querySelector("input").select();
    await new Promise((resolve) => signIn.addEventListener("close", resolve, { once: true }));
    sessionStorage.setItem("token", signIn.querySelector("input").value);
    return api(path, body);
  }
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `The server failed with status ${response.status}; see its log.`;
  throw Object.assign(new Error(message), { status: error && response.status });
}

export const get = (path, query) => api(`${path}?${new URLSearchParams(query)}`);
