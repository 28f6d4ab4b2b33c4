// Keeps the page in step with the server. The server holds each request until
// the page would look different, and the new page is merged into the old.

const app = () => document.getElementById("app");
let request;

// A form that someone has typed in is theirs until they send or cancel it.
const isHeld = (node) => node.nodeName === "FORM" && (node.hasAttribute("data-typed") || node.hasAttribute("data-sending"));
const holdsTyping = (node) => node.nodeType === Node.ELEMENT_NODE && (node.matches("form[data-typed]") || node.querySelector("form[data-typed]"));
const matches = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

function merge(old, fresh) {
  if (old.isEqualNode(fresh) || isHeld(old)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep")) return;
  const theirs = (name) => name === "open" && old.nodeName === "DETAILS";
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !theirs(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !theirs(name)) old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}

// Nodes that stay are never moved, since a move would take the focus from them.
function mergeChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  const discard = (node) => holdsTyping(node) || node.remove();
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    while (twin && !matches(twin, child) && (child.id || !twin.id || !wanted.has(twin.id))) twin = twin.nextSibling;
    if (!twin || !matches(twin, child)) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== twin) {
      const passed = next;
      next = next.nextSibling;
      discard(passed);
    }
    next = twin.nextSibling;
    merge(twin, child);
  }
  while (next) {
    const passed = next;
    next = next.nextSibling;
    discard(passed);
  }
}

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const log = document.getElementById("log");
  const following = log && log.scrollHeight - log.scrollTop - log.clientHeight < 120;
  document.title = page.title;
  merge(app(), page.getElementById("app"));
  if (following) log.scrollTop = log.scrollHeight;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function follow(signal) {
  const offline = document.getElementById("offline");
  let failures = 0;
  while (!signal.aborted) {
    try {
      const seen = failures ? "" : app().dataset.version;
      // A request that may be cached would make a visit to the same address wait for it.
      const response = await fetch(location.href, { headers: { "Convene-Seen": seen }, cache: "no-store", signal });
      if (response.status === 200) {
        const html = await response.text();
        if (!signal.aborted) show(html);
      } else if (response.status === 401 && !document.querySelector("[data-typed]")) {
        return location.reload();
      } else if (response.status !== 204) {
        throw new Error(response.statusText);
      }
      failures = 0;
      offline.hidden = true;
      await pause(100);
    } catch {
      if (signal.aborted) return;
      offline.hidden = ++failures < 2;
      await pause(Math.min(500 * failures, 5000));
    }
  }
}

// refresh begins again, for a new address or after a form is released. A hidden
// tab lets go of its connection, since a browser has few for each site.
export function refresh() {
  request?.abort();
  if (document.hidden || !app()?.dataset.version) return;
  request = new AbortController();
  follow(request.signal);
}

// redraw fetches the page even if it has not changed.
export function redraw() {
  if (app()?.dataset.version) app().dataset.version = "stale";
  refresh();
}

document.addEventListener("visibilitychange", refresh);
refresh();
