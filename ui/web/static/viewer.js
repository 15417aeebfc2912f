// The large view of a photo, and the player of a video.
const AHEAD = 20; // seconds of video that are fetched before they are played

async function drawViewer(isForced = false) {
  const [viewer, { photo, second }] = [find("#viewer"), place()];
  const wanted = photo ? `photo/${+photo}${second ? `?second=${+second}` : ""}` : "";
  if (wanted === (viewer.shows ?? "") && !isForced) return;
  viewer.shows = wanted;
  const html = wanted && (await view(wanted).catch(() => ""));
  if (viewer.shows !== wanted) return;
  viewer.stopPlaying?.();
  viewer.innerHTML = html;
  if (!html) return viewer.close();
  viewer.querySelector("[data-chat=drop]").hidden = !isCurrent(photo);
  if (!viewer.open) viewer.showModal();
  viewer.querySelector("[autofocus]").focus({ preventScroll: true });
  viewer.stopPlaying = viewer.querySelector("video") && play(viewer.querySelector("video"));
}

async function closeViewer() {
  const { photo, second, ...rest } = place();
  if (photo) await (history.state?.isOurs ? history.back() : go(rest, true));
}

async function showGraph(button) {
  const [panel, frame] = [find("#viewer .graph"), find("#viewer .frame")];
  button.disabled = true;
  panel.textContent = "Finding the things in the photo…";
  panel.innerHTML = await view(button.dataset.graph).finally(() => (panel.textContent = ""));
  frame.append(...panel.querySelectorAll(".box"));
}

// The server encodes from any second on, so a seek beyond what has arrived starts a new stream. Returns its stop.
function play(video) {
  const source = new (window.MediaSource ?? ManagedMediaSource)();
  const settled = () => buffer?.updating && new Promise((resolve) => buffer.addEventListener("updateend", resolve, { once: true }));
  const has = (time) => [...Array(video.buffered.length).keys()].some((at) => video.buffered.start(at) <= time + 0.1 && time < video.buffered.end(at));
  let buffer, fetching, start, reached;

  async function streamFrom(second) {
    fetching?.abort();
    const { signal } = (fetching = new AbortController());
    start = reached = second;
    try {
      const response = await request(`play/${video.dataset.id}?second=${second}`, { signal });
      await settled();
      buffer ??= source.addSourceBuffer(response.headers.get("Content-Type"));
      buffer.timestampOffset = 0; // reopens a source that has ended
      buffer.abort();
      buffer.timestampOffset = second;
      for (let piece, reader = response.body.getReader(); !(piece = await reader.read()).done; ) {
        while (reached > video.currentTime + AHEAD && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, 200));
        signal.throwIfAborted();
        buffer.appendBuffer(piece.value);
        await settled();
        for (let at = 0; at < buffer.buffered.length; at++) if (buffer.buffered.start(at) <= reached + 0.5) reached = Math.max(reached, buffer.buffered.end(at));
      }
      if (!signal.aborted) source.endOfStream();
    } catch (error) {
      if (!signal.aborted) notify(error.message);
    }
  }

  source.addEventListener("sourceopen", () => {
    source.duration = Math.max(+video.dataset.duration, 0.1);
    video.currentTime = +video.dataset.second;
    streamFrom(+video.dataset.second);
    video.play().catch(() => {}); // a browser may want a click first
  }, { once: true });
  const fetchIfMissing = () => {
    const time = Math.min(video.currentTime, Math.max(0, video.dataset.duration - 0.2));
    if (!has(time) && !(start - 0.01 <= time && time <= reached + 1)) streamFrom(time);
  };
  video.onseeking = video.onwaiting = fetchIfMissing;
  video.src = URL.createObjectURL(source);
  return () => fetching?.abort();
}
