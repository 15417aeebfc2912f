// Wires the controls that the templates mark with data attributes. All HTML comes from the server, escaped there.
(() => {
  const find = (selector) => document.querySelector(selector);
  let timelineStart = 0;
  let noticeTimer;

  function notify(text) {
    find("#notice").textContent = text;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (find("#notice").textContent = ""), 10000);
  }

  async function request(path, options) {
    const response = await fetch(path, options);
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  const view = async (name) => (await request(`view/${name}`)).text();
  const change = (name, values) =>
    request(`change/${name}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) });

  // The views

  async function refresh() {
    const shown = document.body.dataset.shown;
    const panel = shown === "chat" ? "welcome" : shown;
    const element = find(`#${panel}`);
    const html = await view(panel === "timeline" ? `timeline?start=${timelineStart}` : panel);
    if (element.source !== html) element.innerHTML = element.source = html;
  }

  async function show(name) {
    if (document.body.dataset.shown !== name) window.scrollTo(0, 0);
    document.body.dataset.shown = name;
    for (const tab of document.querySelectorAll("[data-view]")) tab.ariaSelected = tab.dataset.view === name;
    if (name === "chat") find(".exchange:last-child")?.scrollIntoView();
    await refresh();
  }

  async function followStatus() {
    const status = find("#status");
    const state = () => find("#status [data-state]")?.dataset.state;
    const revision = () => find("#status [data-state]")?.dataset.revision;
    try {
      const [before, revisionBefore, html] = [state(), revision(), await view("status")];
      if (status.source !== html) {
        status.innerHTML = status.source = html;
        if (revisionBefore !== revision()) await dropWhatLeft();
        const shown = document.body.dataset.shown;
        const isTyping = document.activeElement.matches("form input") && shown !== "chat";
        if (!isTyping && (before !== state() || shown === "library")) await refresh();
      }
    } catch {
      status.textContent = status.source = "Lookback has stopped. Start it again, and open the address that it prints.";
    }
    setTimeout(followStatus, 1000);
  }

  // A photo that has been excluded or deleted must not stay on screen.
  async function dropWhatLeft() {
    const ids = (within) => [...document.querySelectorAll(`${within} [data-photo]`)].map((each) => +each.dataset.photo);
    const shown = [...new Set([...ids("#transcript"), ...ids("#viewer[open]")])];
    const missing = shown.length ? await (await change("missing", { ids: shown })).json() : [];
    if (ids("#viewer[open]").some((id) => missing.includes(id))) find("#viewer").close();
    if (missing.length) document.dispatchEvent(new CustomEvent("chat-action", { detail: { chat: "redraw" } }));
  }

  // The chat

  function tellChat(action) {
    find("#viewer").close();
    document.dispatchEvent(new CustomEvent("chat-action", { detail: action }));
    if (!["page", "copy"].includes(action.chat)) show("chat");
    if (["photo", "event", "afresh"].includes(action.chat)) find("#composer input").focus();
  }

  function followChat() {
    let latest = "";
    new MutationObserver(() => {
      const last = find(".exchange:last-child");
      const now = last ? `${last.dataset.number} ${!!last.querySelector(".answer")} ${!!last.querySelector("figure")}` : "";
      if (now && now !== latest) show("chat");
      latest = now;
    }).observe(find("#transcript"), { childList: true, subtree: true });
  }

  // The viewer

  async function openPhoto(id) {
    const viewer = find("#viewer");
    viewer.innerHTML = await view(`photo/${id}`);
    viewer.querySelector("[data-chat=drop]").hidden = !find(`.current [data-photo="${id}"]`);
    if (!viewer.open) viewer.showModal();
    viewer.querySelector("[autofocus]").focus({ preventScroll: true });
  }

  async function showGraph(button) {
    const [panel, frame] = [find("#viewer .graph"), find("#viewer .frame")];
    button.disabled = true;
    panel.textContent = "Finding the things in the photo…";
    panel.innerHTML = await view(`graph/${button.dataset.graph}`).finally(() => (panel.textContent = ""));
    frame.append(...panel.querySelectorAll(".box"));
  }

  // Adding photos

  async function filesIn(entry) {
    if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
    const [reader, files] = [entry.createReader(), []];
    for (let entries; (entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; )
      for (const inner of entries) if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
    return files;
  }

  async function upload(files) {
    const problems = [];
    for (const [done, file] of files.entries()) {
      notify(`Copying ${done + 1} of ${files.length}…`);
      await request(`change/drop?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file }).catch((error) =>
        problems.push(error instanceof TypeError ? `${file.name}: it is too large, or could not be read.` : error.message),
      );
    }
    notify([`Added ${files.length - problems.length} of ${files.length}.`, ...problems.slice(0, 3)].join(" "));
  }

  const handlers = {
    async click({ target }) {
      const button = target.closest("button");
      const data = button?.dataset ?? {};
      if (target.matches("#viewer .stage")) find("#viewer").close();
      else if (data.view) await show(data.view);
      else if (data.chat) tellChat({ ...data });
      else if (data.photo) await openPhoto(data.photo);
      else if (data.graph) await showGraph(button);
      else if (data.start) {
        timelineStart = data.start;
        window.scrollTo(0, 0);
        await refresh();
      }
    },
    async submit(event) {
      const form = event.target;
      if (!form.dataset.chat && !form.dataset.change) return;
      event.preventDefault();
      const values = { ...form.dataset, ...Object.fromEntries(new FormData(form)) };
      if (values.chat) return tellChat(values);
      await change(values.change, values);
      document.activeElement.blur();
      await refresh();
    },
    async input({ target }) {
      if (target.list?.id !== "folders") return;
      const folders = await (await change("suggest", { text: target.value })).json();
      target.list.replaceChildren(...folders.map((folder) => new Option(folder)));
    },
    async change({ target }) {
      if (target.matches(".drop input")) await upload([...target.files]);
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
      await upload(entries.length ? (await Promise.all(entries.map(filesIn))).flat() : [...event.dataTransfer.files]);
    },
    async keydown(event) {
      const current = find("#viewer[open] [aria-current=true]");
      if (event.altKey && event.code === "KeyW") {
        event.preventDefault();
        find("#viewer").close();
        find("#wrong").click();
      } else if (current && event.key === "ArrowLeft") current.previousElementSibling?.click();
      else if (current && event.key === "ArrowRight") current.nextElementSibling?.click();
      else if (!current && event.key === "Escape") find("[data-chat=stop]")?.click();
    },
  };

  const waiting = setInterval(() => {
    if (!["#status", "#welcome", "#transcript"].every(find)) return; // Gradio has yet to draw them
    clearInterval(waiting);
    for (const [name, handle] of Object.entries(handlers))
      document.addEventListener(name, (event) => handle(event).catch((error) => notify(error.message)));
    document.body.dataset.shown = "chat";
    followChat();
    followStatus();
  }, 20);
})();
