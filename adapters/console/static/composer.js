// The message box: Enter to send, completion of mentions and commands, and attachments.

const form = document.getElementById("composer");
const { text: box, files: picker } = form.elements;
const list = document.getElementById("completions");
const attached = document.getElementById("attached");
const log = document.getElementById("log");
const draftKey = "draft " + form.getAttribute("action");
let lookup, replaces = 0, chosen = 0;
let held = []; // the picker forgets its files each time that it is used

function offer(completions) {
  list.replaceChildren(...completions.map(({ value, hint }, i) => {
    const option = document.createElement("li");
    Object.assign(option, { id: "completion-" + i, role: "option" });
    option.dataset.value = value;
    option.append(
      Object.assign(document.createElement("b"), { textContent: value }),
      Object.assign(document.createElement("span"), { textContent: hint }),
    );
    return option;
  }));
  box.ariaExpanded = completions.length > 0;
  choose(0);
}

function choose(index) {
  const options = [...list.children];
  chosen = (index + options.length) % options.length;
  options.forEach((option, i) => (option.ariaSelected = i === chosen));
  box.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  options[chosen]?.scrollIntoView({ block: "nearest" });
}

function dismiss() {
  lookup?.abort();
  offer([]);
}

async function complete() {
  dismiss();
  const typed = box.value.slice(0, box.selectionStart);
  if (!/^\/.{0,500}$|@[^\s@]*$/.test(typed)) return;
  lookup = new AbortController();
  try {
    const query = new URLSearchParams({ typed: typed.startsWith("/") && typed.length <= 501 ? typed : typed.slice(-60) });
    const response = await fetch(form.dataset.completions + "?" + query, { signal: lookup.signal });
    const found = await response.json();
    replaces = found.replaces.length;
    offer(found.completions ?? []);
  } catch {
    // Typing goes on without completions.
  }
}

function accept(option) {
  box.setRangeText(option.dataset.value + " ", box.selectionStart - replaces, box.selectionStart, "end");
  changed();
}

function changed() {
  sessionStorage.setItem(draftKey, box.value);
  complete();
}

function setFiles(files) {
  held = files;
  const transfer = new DataTransfer();
  files.forEach((file) => transfer.items.add(file));
  picker.files = transfer.files;
  attached.replaceChildren(...files.map((file) => Object.assign(document.createElement("button"), {
    type: "button", className: "chip", textContent: file.name + " ×",
    onclick: () => setFiles(held.filter((other) => other !== file)),
  })));
}

function addFiles(event, files) {
  if (!files.length) return;
  event.preventDefault();
  setFiles([...held, ...files]);
}

box.addEventListener("input", changed);
box.addEventListener("blur", dismiss);
box.addEventListener("keydown", (event) => {
  if (event.isComposing) return; // an input method is choosing characters
  const option = list.children[chosen];
  const plainEnter = event.key === "Enter" && !event.shiftKey;
  if (option && event.key === "ArrowDown") choose(chosen + 1);
  else if (option && event.key === "ArrowUp") choose(chosen - 1);
  else if (option && event.key === "Escape") dismiss();
  else if (option && (event.key === "Tab" || (plainEnter && replaces > 0))) accept(option);
  else if (plainEnter) form.requestSubmit();
  else return;
  event.preventDefault();
});
list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const option = event.target.closest("li");
  if (option) accept(option);
});

picker.addEventListener("change", () => setFiles([...held, ...picker.files]));
box.addEventListener("paste", (event) => event.clipboardData.types.includes("text/plain") || addFiles(event, event.clipboardData.files));
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => addFiles(event, event.dataTransfer.files));

// Only what was sent is cleared, since more may have been typed meanwhile.
form.addEventListener("sent", (event) => {
  event.preventDefault();
  const sent = event.detail.get("text").replaceAll("\r\n", "\n");
  if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
  setFiles([]);
  changed();
  log.scrollTop = log.scrollHeight;
});

document.addEventListener("click", (event) => {
  const example = event.target.closest("[data-example]");
  if (!example) return;
  box.value = example.dataset.example;
  box.focus();
});

box.value ||= sessionStorage.getItem(draftKey) ?? "";

const sought = document.getElementById(location.hash.slice(1) || log.dataset.sought);
if (sought) sought.scrollIntoView({ block: "center" });
else log.scrollTop = log.scrollHeight;
