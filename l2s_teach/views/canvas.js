// Shows the SVG made in Python, and reports clicks and drags on it.
function render({ model, el }) {
  el.classList.add("l2s-canvas");
  const draw = () => {
    el.innerHTML = model.get("svg");
    const picture = el.querySelector("svg");
    // A picture may shrink a little to fit. Past that it scrolls, so that its text stays legible.
    if (picture) picture.style.minWidth = `${0.8 * picture.getAttribute("width")}px`;
  };
  draw();
  model.on("change:svg", draw);

  // The stamp makes two clicks on one shape two different values. While the kernel is busy, a
  // synced trait keeps only its latest value, so a drag never lags behind the pointer.
  const report = (trait, value) => {
    model.set(trait, { ...value, stamp: performance.now() });
    model.save_changes();
  };
  let held = null; // the dragged shape's key, and the map from the screen to its coordinates
  const drag = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(held.inverse);
    report("dragged", { key: held.key, x, y });
  };

  // Listen on el, and for pointerdown: the shape under the pointer is replaced at each redraw.
  el.addEventListener("pointerdown", (event) => {
    const shape = event.target.closest("[data-click], [data-drag]");
    if (!shape || event.button !== 0) return;
    event.preventDefault();
    if (shape.hasAttribute("data-click")) return report("clicked", { key: shape.dataset.click });
    held = { key: shape.dataset.drag, inverse: shape.getScreenCTM().inverse() };
    el.setPointerCapture(event.pointerId);
    drag(event);
  });
  el.addEventListener("pointermove", (event) => held && drag(event));
  el.addEventListener("lostpointercapture", () => (held = null));
}

export default { render };
