// Hides a chart's series, and shows the values under the pointer. Those are read from the chart's table, whose rows
// give their places as fractions of the figure: left, right and top.
"use strict";

const REACH = 36; // pixels

function enliven(figure) {
  const plot = figure.querySelector(".plot");
  const drawn = [...plot.querySelectorAll("[data-series]")];
  const rows = [...figure.querySelectorAll("tr[data-at]")];
  const headings = [...figure.querySelectorAll("thead th")].map(cell => cell.textContent);
  const [spot, readout] = ["spot", "readout"].map(className =>
    plot.appendChild(Object.assign(document.createElement("div"), { className, hidden: true })));
  const hidden = new Set();

  function applyKey() {
    hidden.clear();
    for (const box of figure.querySelectorAll(".key input:not(:checked)")) hidden.add(box.parentNode.dataset.series);
    for (const part of drawn) part.toggleAttribute("hidden", hidden.has(part.dataset.series));
    single(undefined);
  }

  // Fades all series but one, or none.
  function single(series) {
    const alone = series !== undefined && !hidden.has(series);
    for (const part of drawn) part.classList.toggle("faded", alone && part.dataset.series !== series);
  }

  function nearest(x, y, box) {
    let best = { distance: REACH };
    for (const row of rows.filter(each => !hidden.has(each.dataset.series))) {
      const [left, right, top] = row.dataset.at.split(" ").map(Number);
      const at = { x: Math.min(Math.max(x, left * box.width), right * box.width), y: top * box.height };
      // A mark wins against the bar that it lies on.
      const distance = Math.hypot(x - at.x, y - at.y) + (left < right ? 5 : 0);
      if (distance < best.distance) best = { distance, row, ...at };
    }
    return best;
  }

  function show({ row, x, y }) {
    spot.hidden = readout.hidden = !row;
    single(row?.dataset.series);
    if (!row) return;
    const texts = [...row.cells].map(cell => cell.textContent.trim());
    readout.textContent = texts.flatMap((text, i) => (text ? `${headings[i]}: ${text}` : [])).join("\n");
    const left = Math.max(0, Math.min(x - readout.offsetWidth / 2, plot.offsetWidth - readout.offsetWidth));
    const above = y - readout.offsetHeight - 14;
    Object.assign(spot.style, { left: `${x}px`, top: `${y}px` });
    Object.assign(readout.style, { left: `${left}px`, top: `${above < 0 ? y + 14 : above}px` });
  }

  function point(event) {
    const box = plot.getBoundingClientRect();
    show(nearest(event.clientX - box.left, event.clientY - box.top, box));
  }

  plot.onpointermove = plot.onpointerdown = point;
  // A finger leaves as it lifts, and its value should stay.
  plot.onpointerleave = event => event.pointerType === "touch" || show({});
  figure.onchange = applyKey;
  for (const label of figure.querySelectorAll(".key label")) {
    label.onpointerenter = () => single(label.dataset.series);
    label.onpointerleave = () => single(undefined);
  }
  for (const button of figure.querySelectorAll(".key button")) {
    button.onclick = () => {
      const boxes = [...button.parentNode.querySelectorAll("input")];
      const all = boxes.every(box => box.checked);
      for (const box of boxes) box.checked = !all;
      applyKey();
    };
  }
  applyKey();
}

// Not every browser unfolds the target of a link.
function unfold(link) {
  const target = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  for (let fold = target?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
}

document.querySelectorAll("figure").forEach(enliven);
for (const link of document.links) link.onclick = () => unfold(link);
