// Dragging over a map asks about that area. On the Map tab, zooming draws it again.
const LEAST_DRAG = 8; // pixels

function pointOn(svg, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
}

async function zoom(factor, event) {
  const svg = find("#map svg");
  const { x, y, width, height } = svg.viewBox.baseVal;
  const middle = event ? pointOn(svg, event) : { x: x + width / 2, y: y + height / 2 };
  const [across, down] = [(factor * width) / 2, (factor * height) / 2];
  await go({ view: "map", area: [middle.x - across, middle.y - down, middle.x + across, middle.y + down].map((each) => each.toFixed(2)).join() });
}

function chooseArea(svg, down) {
  const frame = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
  const areaTo = (event) => {
    const [from, to] = [pointOn(svg, down), pointOn(svg, event)];
    return [Math.min(from.x, to.x), Math.min(from.y, to.y), Math.max(from.x, to.x), Math.max(from.y, to.y)];
  };
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => {
    const [x, y, right, bottom] = areaTo(event);
    for (const [name, value] of Object.entries({ x, y, width: right - x, height: bottom - y })) frame.setAttribute(name, value);
  };
  svg.onpointerup = svg.onpointercancel = (up) => {
    frame.remove();
    svg.onpointermove = svg.onpointerup = null;
    const isDrag = up.type === "pointerup" && Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > LEAST_DRAG;
    if (isDrag) act(() => tellChat({ chat: "area", area: areaTo(up) }));
  };
}
