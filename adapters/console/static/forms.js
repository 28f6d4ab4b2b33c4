// Sends forms without leaving the page. What was typed stays until the server has taken it.

import { redraw } from "./live.js";

const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
let toastTimer;

function complain(form, text) {
  const problem = form.querySelector(".problem");
  if (problem) {
    problem.textContent = text;
    return;
  }
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
}

function openDialog(html) {
  dialog.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  dialog.showModal();
  dialog.querySelector("textarea, input:not([type=hidden]), select")?.focus();
}

async function send(form, submitter) {
  const data = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  form.setAttribute("data-sending", "");
  form.querySelector(".problem")?.replaceChildren();
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const text = await response.text();
    if (!response.ok) return complain(form, response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text).detail : text);
    if (form.dispatchEvent(new CustomEvent("sent", { detail: data, cancelable: true }))) form.reset();
    const next = response.headers.get("Convene-Location");
    if (next) location.assign(next);
    else if (text) openDialog(text);
  } catch {
    complain(form, toast.dataset.unreachable);
  } finally {
    form.removeAttribute("data-sending");
    redraw();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.hasAttribute("data-send")) return;
  event.preventDefault();
  if (form.hasAttribute("data-sending") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  send(form, event.submitter);
});

// The second half of a double click could land on the next gate, which has moved up.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("[data-send] button") && event.preventDefault());

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.hasAttribute("data-filter")) return form?.setAttribute("data-typed", "");
  const filled = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", filled.length ? "?" + new URLSearchParams(filled) : location.pathname);
  redraw();
});

document.addEventListener("reset", ({ target: form }) => {
  form.removeAttribute("data-typed");
  form.querySelector(".problem")?.replaceChildren();
  const editor = form.closest("details.editor, details.menu");
  editor?.removeAttribute("open");
  editor?.querySelector("summary").focus();
  if (dialog.contains(form)) dialog.close();
  redraw();
});

// Escape closes a dialog only while that would lose nothing.
dialog.addEventListener("cancel", (event) => dialog.querySelector("[data-typed]") && event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.defaultPrevented) event.target.form?.requestSubmit();
});

// A link to something that is folded away unfolds it.
function reveal() {
  const target = location.hash && document.getElementById(location.hash.slice(1));
  if (target?.nodeName === "DETAILS") target.open = true;
}
addEventListener("hashchange", reveal);
reveal();
