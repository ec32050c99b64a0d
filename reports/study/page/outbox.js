// The browser keeps what a rater has chosen until the server has confirmed it.

const patience = 4000; // for one post, in milliseconds

// Drafts go by their question's path. Where storage is refused, they last as long as the page.
const drafts = (() => {
  try {
    return localStorage ?? {};
  } catch {
    return {};
  }
})();

export const draftOf = path => drafts[path] && JSON.parse(drafts[path]);
export const keep = (path, entries, complete) => drafts[path] = JSON.stringify({entries, complete});

let posts = 0;

// send posts a complete draft. It resolves to the next page and its address, or else to a fault.
export async function send(path) {
  const draft = drafts[path];
  const body = new URLSearchParams({...JSON.parse(draft).entries, page: performance.timeOrigin, post: ++posts});
  try {
    const response = await fetch(path, {method: "POST", body, signal: AbortSignal.timeout(patience)});
    const text = await response.text();
    if (response.ok && response.redirected) {
      if (drafts[path] === draft) delete drafts[path];
      return {next: response.url, page: new DOMParser().parseFromString(text, "text/html")};
    }
    if (response.headers.get("Content-Type")?.startsWith("text/plain")) return {fault: text};
  } catch {
    // A server that is stopped, hung or out of reach gets the same words.
  }
  return {fault: "The server does not answer."};
}

// sendLeftovers tries the answers that this rater's earlier pages could not save, and says whether any now is.
export async function sendLeftovers() {
  const rater = new URL(".", location).pathname;
  const paths = Object.keys(drafts).filter(path => path.startsWith(rater) && path !== location.pathname && draftOf(path).complete);
  let saved = false;
  for (const path of paths) saved = Boolean((await send(path)).next) || saved;
  return saved;
}
