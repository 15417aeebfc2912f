// The address's fragment says what is on screen, so that a reload keeps it and Back undoes it.
const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const shownView = () => (["timeline", "map", "people", "library"].includes(place().view) ? place().view : "chat");

async function go(to, replacing = false) {
  const hash = `#${new URLSearchParams(Object.entries(to).filter(([, value]) => value))}`;
  if (hash !== (location.hash || "#")) history[replacing ? "replaceState" : "pushState"](replacing ? history.state : { isOurs: true }, "", hash);
  await draw();
}

async function draw() {
  const name = shownView();
  if (document.body.dataset.shown !== name) {
    document.body.dataset.shown = name;
    for (const tab of document.querySelectorAll("[role=tab]")) tab.ariaSelected = tab.dataset.view === name;
    window.scrollTo(0, 0);
    if (name === "chat") showLatest();
  }
  await Promise.all([refresh(true), drawViewer()]);
}

// Unless it is forced, it leaves alone a view in which something is being typed or ticked.
async function refresh(isForced = false) {
  const { view: _, photo, second, ...query } = place();
  const panel = shownView() === "chat" ? "welcome" : shownView();
  const element = find(`#${panel}`);
  const turn = (element.turn = {});
  const html = await view(`${panel}?${new URLSearchParams(query)}`);
  const typed = element.querySelector("input[name=text]:focus");
  const isTyping = typed && (typed.value !== typed.defaultValue || !!typed.closest(".person"));
  element.isStale = !isForced && (isTyping || !!element.querySelector("input:checked, details[open]"));
  if (turn === element.turn && !element.isStale && element.source !== html) redraw(element, html);
}

// A field that goes loses the focus, which must not count as the user's leaving it.
let isRedrawing = false;
function redraw(element, html) {
  isRedrawing = true;
  element.innerHTML = element.source = html;
  isRedrawing = false;
}

async function followStatus() {
  const status = find("#status");
  const state = () => JSON.stringify({ ...find("#status [data-revision]")?.dataset });
  try {
    const [before, html] = [state(), await view("status")];
    if (status.source !== html) status.innerHTML = status.source = html;
    const now = find("#status [data-erasures]").dataset.erasures;
    if (now !== (status.erasures ?? now)) await startAfresh();
    status.erasures = now;
    if (before !== state()) await dropWhatLeft();
    if (before !== state() || find(`#${shownView()}`)?.isStale) await refresh();
  } catch (error) {
    status.textContent = status.source = error.message;
  }
  setTimeout(followStatus, 1000);
}

// After an erasure nothing that was drawn can stay, not even in a view that is hidden or being typed in.
async function startAfresh() {
  for (const panel of document.querySelectorAll("#welcome, [role=tabpanel]")) if (!panel.offsetParent) redraw(panel, "");
  await Promise.all([refresh(true), drawViewer(true)]);
}

// A photo that has been excluded or deleted must not stay on screen.
async function dropWhatLeft() {
  const inChat = [...document.querySelectorAll("#transcript [data-photo]")].map((each) => +each.dataset.photo);
  const shown = [...new Set([...inChat, +place().photo || 0])].filter(Boolean);
  const missing = shown.length ? await change("missing", { ids: shown }) : [];
  if (missing.includes(+place().photo)) await closeViewer();
  if (missing.length) sendAction({ chat: "redraw" });
}
