// The way to the server. All HTML comes from there, escaped.
const find = (selector) => document.querySelector(selector);
const GONE = "Lookback has stopped or restarted. Open the address that it printed last: your question is kept.";
let noticeTimer;

function notify(text, redo) {
  const notice = find("#notice");
  notice.textContent = text;
  if (redo) notice.append(" ", Object.assign(document.createElement("button"), { textContent: "Redo", onclick: () => act(() => commit("redo", { id: redo })) }));
  notice.togglePopover(false); // so that it opens above a dialog
  notice.togglePopover(true);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.togglePopover(false), 12000);
}

const act = (work) => work().catch((error) => notify(error.message));

async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (!response || response.status === 401) throw new Error(GONE);
  if (response.status === 410) return stopShowing(await response.text());
  if (!response.ok) throw new Error(response.status === 422 ? "Lookback could not read that." : await response.text());
  return response;
}

// This server can no longer tell which photos have been excluded, so none stays on screen. Nothing follows it.
function stopShowing(reason) {
  document.body.replaceChildren(Object.assign(document.createElement("p"), { style: "margin: 2em", role: "alert", textContent: reason }));
  return new Promise(() => {});
}

const view = async (name) => (await request(`view/${name}`)).text();

async function change(name, values) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  return (await request(`change/${name}`, options)).json();
}

// A change that erases or merges is first described, and asked for again. Returns whether it was made.
async function settle(name, values) {
  let notice = await change(name, values);
  while (notice?.confirm) {
    if (!(await confirmed(notice))) return false;
    notice = await change(notice.change || name, { ...values, confirmed: true });
  }
  if (notice) notify(notice.text, notice.redo);
  return true;
}

async function commit(name, values) {
  await settle(name, values);
  await Promise.all([refresh(true), drawViewer(true)]);
}

function confirmed({ text, confirm }) {
  const dialog = find("#confirm");
  dialog.querySelector("p").textContent = text;
  dialog.querySelector(".primary").textContent = confirm;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
