// Wires the controls that the templates mark with data attributes.
const AGAIN = 600; // milliseconds within which a second press is a slip
let rejectedAt = 0;

function valuesOf(element) {
  const lists = ["ids", "area"].filter((name) => element.dataset[name]).map((name) => [name, JSON.parse(element.dataset[name])]);
  return { ...element.dataset, ...Object.fromEntries(lists) };
}

async function reject() {
  if (performance.now() - rejectedAt < AGAIN) return;
  rejectedAt = performance.now();
  await tellChat({ chat: "reject" });
}

async function saveName(field) {
  const before = field.defaultValue;
  field.defaultValue = field.value; // so that leaving the field does not save it again
  let isSaved = false;
  try {
    isSaved = await settle("people", { ...valuesOf(field.form), text: field.value });
  } finally {
    if (!isSaved) field.value = field.defaultValue = before;
  }
}

const isAbandoning = (event) => event.key === "Escape" && event.target.matches("form[data-change] input[name=text]");

// Esc puts back what was there. In the large view it closes that only if nothing was typed.
function abandon(event) {
  const field = event.target;
  if (field.value !== field.defaultValue) event.preventDefault();
  field.value = field.defaultValue;
  field.closest("details")?.removeAttribute("open");
  field.blur();
}

const handlers = {
  async click(event) {
    const button = event.target.closest("button");
    const data = button?.dataset ?? {};
    const isRepeatable = data.zoom || data.chat === "page" || button?.closest("#viewer nav");
    if (button && event.detail > 1 && !isRepeatable) return event.preventDefault(); // the second of a double click
    if (event.target.matches("#viewer .stage")) await closeViewer();
    else if (button?.id === "ask") await sendQuestion();
    else if (button?.id === "wrong") await reject();
    else if (data.view) await go({ view: data.view === "chat" ? "" : data.view, person: data.person });
    else if (data.chat) await tellChat(valuesOf(button));
    else if (data.photo) await go({ ...place(), photo: data.photo, second: data.second }, !!place().photo);
    else if (data.graph) await showGraph(button);
    else if (data.zoom) await zoom(+data.zoom);
    else if (data.more) await go({ ...place(), more: data.more }, true);
    else if (data.tick) for (const box of button.form.querySelectorAll("[type=checkbox]")) box.checked = true;
    else if (data.year) {
      await go({ ...place(), year: Math.min(data.year, place().year ?? data.year) }, true);
      find(`#year-${data.year}`)?.scrollIntoView();
    }
  },
  async dblclick(event) {
    if (event.target.closest("#map svg")) await zoom(0.3, event);
  },
  async pointerdown(event) {
    const svg = event.target.closest(".map svg");
    if (svg && event.pointerType !== "touch" && !event.button) chooseArea(svg, event);
  },
  async submit(event) {
    const form = event.target;
    if (!form.dataset.chat && !form.dataset.change) return;
    event.preventDefault();
    const fields = new FormData(form, event.submitter);
    if (form.closest(".person") && form.text) return saveName(form.text).then(() => refresh(true));
    const values = { ...Object.fromEntries(fields), ids: fields.getAll("ids"), ...valuesOf(form) };
    await (values.chat ? tellChat(values) : commit(values.change, values));
    if (form.isConnected && values.change) form.reset();
  },
  async focusout({ target }) {
    if (!target.matches(".person input[name=text]") || !target.value.trim() || target.value === target.defaultValue) return;
    if (target === document.activeElement || isRedrawing) return; // the user has not left the field
    await saveName(target); // a name is kept without Enter, and the next field is left alone
  },
  async toggle({ target }) {
    if (!target.matches("details[open]")) return;
    target.scrollIntoView({ block: "nearest" });
    target.querySelector("input")?.focus({ preventScroll: true });
  },
  async close({ target }) {
    if (target.id === "viewer" && !target.open && target.innerHTML) await closeViewer();
  },
  async input({ target }) {
    if (target === questionBox()) sessionStorage.question = target.value;
    if (target.list?.id !== "folders") return;
    const folders = await change("suggest", { text: target.value });
    target.list.replaceChildren(...folders.map((folder) => new Option(folder)));
  },
  async change({ target }) {
    if (!target.matches(".drop input")) return;
    await upload([...target.files].map((file) => [file.name, file]));
    target.value = "";
  },
  async dragover(event) {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  },
  async dragstart(event) {
    if (event.target.tagName === "IMG") event.preventDefault(); // or a thumbnail could be dropped in as a photo
  },
  async drop(event) {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    const loose = [...event.dataTransfer.files].map((file) => [file.name, file]);
    await upload(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : loose);
  },
  async keyup(event) {
    if (isAbandoning(event)) abandon(event); // an open list of suggestions keeps the keydown to itself
  },
  async keydown(event) {
    const current = !event.target.matches("input, video") && find("#viewer[open] [aria-current=true]");
    if (isAbandoning(event)) abandon(event);
    else if (event.altKey && event.code === "KeyW") {
      event.preventDefault();
      await reject();
    } else if (event.key === "Enter" && event.target === questionBox() && !event.isComposing) await sendQuestion();
    else if (current && event.key === "ArrowLeft") current.previousElementSibling?.click();
    else if (current && event.key === "ArrowRight") current.nextElementSibling?.click();
    else if (event.key === "Escape" && !find("dialog[open]")) find("[data-chat=stop]")?.click();
  },
};

const waiting = setInterval(() => {
  if (!["#status", "#welcome", "#transcript", "#composer input", "body[data-listening]"].every(find)) return; // Gradio has yet to draw them
  clearInterval(waiting);
  for (const [name, handle] of Object.entries(handlers)) document.addEventListener(name, (event) => act(() => handle(event)), true);
  addEventListener("popstate", () => act(draw));
  followChat();
  act(draw).then(followStatus);
}, 20);
