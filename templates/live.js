// Asks for the feed a few times a second. The server answers 304 until what the players see has changed.
const feed = document.getElementById("feed");
const status = document.getElementById("status");
let etag = null;

async function poll() {
  try {
    const headers = etag ? { "If-None-Match": etag } : {};
    const response = await fetch("feed", { headers, cache: "no-store", signal: AbortSignal.timeout(5000) });
    if (response.status === 200) {
      feed.innerHTML = await response.text();
      etag = response.headers.get("ETag");
    } else if (response.status !== 304) {
      throw new Error(response.statusText);
    }
    status.textContent = "";
  } catch {
    status.textContent = "No signal from the GM. Trying again…";
  }
  setTimeout(poll, 400);
}
poll();
