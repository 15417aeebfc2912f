// The conversation is kept on the server, under an id that lasts as long as the browser's tab. A duplicate of a tab gets
// a copy of its storage, and finds there that the page is still open. After a reload it is not.
const isDuplicate = !!sessionStorage.isOpen && !document.wasDiscarded;
if (isDuplicate) delete sessionStorage.tab;
const tab = (sessionStorage.tab ??= crypto.getRandomValues(new Uint32Array(4)).join("-"));
sessionStorage.isOpen = true;
addEventListener("pageshow", () => (sessionStorage.isOpen = true));
addEventListener("pagehide", () => delete sessionStorage.isOpen);

const questionBox = () => find("#composer input");
const IN_PLACE = ["page", "copy", "map", "stop"];
let isSending = false;

const sendAction = (action) => document.dispatchEvent(new CustomEvent("chat-action", { detail: { ...action, tab } }));

async function tellChat(action) {
  await view("status"); // throws if the server has gone, before anything is lost
  sendAction(action);
  if (!IN_PLACE.includes(action.chat)) await go({}, !!place().photo);
  if (["photo", "events", "afresh"].includes(action.chat)) questionBox().focus({ preventScroll: true });
}

async function sendQuestion() {
  const text = questionBox().value;
  if (!text.trim() || isSending) return;
  isSending = true;
  try {
    await tellChat({ chat: "say", text });
    if (questionBox().value === text) setQuestion("");
  } finally {
    isSending = false;
  }
}

function setQuestion(text) {
  questionBox().value = text;
  questionBox().dispatchEvent(new Event("input", { bubbles: true }));
}

function showLatest() {
  find(".exchange:last-child")?.scrollIntoView();
  find("[role=tab][data-view=chat]").classList.remove("news");
}

function followChat() {
  let latest = "";
  new MutationObserver(() => {
    const last = find(".exchange:last-child");
    const now = last ? `${last.dataset.number} ${!!last.querySelector(".answer")} ${!!last.querySelector("figure")}` : "";
    if (now !== latest && shownView() === "chat") showLatest();
    else if (now !== latest && latest) find("[role=tab][data-view=chat]").classList.add("news");
    latest = now;
    const drop = find("#viewer [data-chat=drop]");
    if (drop) drop.hidden = !isCurrent(drop.dataset.id);
  }).observe(find("#transcript"), { childList: true, subtree: true });
  setQuestion(sessionStorage.question ?? "");
  sendAction({ chat: "redraw" });
  if (isDuplicate) notify("This tab has a new conversation of its own.");
}

const isCurrent = (id) => !!find(`.current [data-photo="${+id}"]`);
