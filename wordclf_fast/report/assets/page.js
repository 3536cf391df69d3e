// What both kinds of page share. Users' text is only ever set as textContent, never as HTML.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = (count) => count.toLocaleString("en");
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

const thresholds = JSON.parse(document.body.dataset.thresholds);
const followers = [];
let position = Number(document.body.dataset.start); // bins 0 to `position` are under the threshold
let hasUnsavedWork = () => false;

/** Call `show` now, and whenever the threshold moves. */
function follow(show) {
  followers.push(show);
  show();
}

/** Only none is 0%, and only all is 100%. */
function percent(part, whole) {
  if (part === 0 || part === whole) return part ? "100%" : "0%";
  const share = (100 * part) / whole;
  return share < 0.1 ? "<0.1%" : share > 99.9 ? ">99.9%" : `${share.toFixed(1)}%`;
}

/** List the items on each side of the threshold, nearest first unless `reorder` changes that.
 * Each has a bin and a reason, and they come from the lowest score up. */
function listSides(section, items, step, elementOf, reorder = (chosen) => chosen) {
  const filter = section.querySelector("[data-filter]");
  for (const side of all("[data-side]", section)) {
    const isUnder = side.dataset.side === "under";
    const nearestFirst = isUnder ? [...items].reverse() : items;
    const belongs = ({ bin, reason }) => bin <= position === isUnder && [reason, ""].includes(filter.value);
    const more = side.querySelector("[data-more]");
    let most = step;
    const show = () => {
      const chosen = reorder(nearestFirst.filter(belongs));
      side.querySelector("ul").replaceChildren(...chosen.slice(0, most).map(elementOf));
      side.classList.toggle("empty", chosen.length === 0);
      more.disabled = chosen.length <= most;
    };
    more.addEventListener("click", () => {
      most *= 2;
      show();
    });
    for (const select of all("select", section)) select.addEventListener("change", show);
    follow(show);
  }
}

/** As JSON, which holds any text exactly, and which no spreadsheet takes for formulas. */
function saveList(name, texts) {
  const file = new Blob([JSON.stringify(texts, null, 1), "\n"], { type: "application/json" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

for (const element of all("[data-show]")) {
  const source = element.closest("[data-histogram]")?.dataset ?? { histogram: "[]" };
  const histogram = JSON.parse(source.histogram);
  const whole = Number(source.whole ?? sum(histogram));
  follow(() => {
    const under = sum(histogram.slice(0, position + 1));
    if (element.dataset.show === "meter") element.style.width = `${(100 * under) / (whole || 1)}%`;
    else element.textContent = {
      threshold: thresholds[position],
      under: number(under),
      over: number(whole - under),
      "under-share": percent(under, whole),
      "over-share": percent(whole - under, whole),
    }[element.dataset.show];
  });
}

for (const chart of all(".chart")) {
  const slider = chart.querySelector("input");
  const bars = all(".bars > *", chart);
  slider.addEventListener("input", () => {
    position = slider.valueAsNumber;
    const before = chart.getBoundingClientRect().top;
    for (const show of followers) show();
    scrollBy(0, chart.getBoundingClientRect().top - before); // lists above it may have changed
  });
  follow(() => {
    slider.value = position;
    slider.setAttribute("aria-valuetext", thresholds[position]);
    chart.style.setProperty("--position", position);
    bars.forEach((bar, bin) => bar.firstChild?.classList.toggle("under", bin <= position));
  });
}

for (const button of all("[data-copy]")) {
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(command); // the clipboard is refused, so the reader copies it
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
