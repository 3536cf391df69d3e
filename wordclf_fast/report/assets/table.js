// The page about a table: its values, and the reader's marks on them.

const ruledOut = -1000; // the score of junk that a rule settles
const unshown = /(?![\t\n\r])[\p{Cc}\u202d\u202e]/gu; // a page would hide these, or reverse text for them
const marks = new Map(); // a text has one mark, "real" or "junk", in however many columns it is
const keys = new Set(); // the texts that a list for --allow or --deny can hold
const textOfRow = new WeakMap();
const unsavedLabels = new Set();
const saveButtons = all("[data-save]");
const marked = (label) => [...marks.keys()].filter((text) => marks.get(text) === label);
hasUnsavedWork = () => [...unsavedLabels].some((label) => marked(label).length > 0);

function setMark(text, label) {
  for (const changed of [marks.get(text), label]) if (changed) unsavedLabels.add(changed);
  if (label) marks.set(text, label);
  else marks.delete(text);
}

function showMark(row) {
  const label = marks.get(textOfRow.get(row));
  for (const button of all("button", row)) button.setAttribute("aria-pressed", button.value === label);
}

/** The options under which `adapt` takes the lists as they are, or none if it cannot yet.
 * A fit needs examples of both kinds. Allowing and denying settles the marked values themselves,
 * but only short ones, and ignores their case. */
function adaptOptions() {
  const [real, junk] = [marked("real"), marked("junk")];
  const [realFile, junkFile] = saveButtons.map((button) => button.dataset.save);
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const allowed = new Set(real.map(folded));
  const options = [];
  if (junk.length && real.some((text) => /\p{L}/u.test(text))) options.push(`--real ${realFile} --junk ${junkFile}`);
  if ([...marks.keys()].every((text) => keys.has(text)) && !junk.some((text) => allowed.has(folded(text)))) {
    if (real.length) options.push(`--allow ${realFile}`);
    if (junk.length) options.push(`--deny ${junkFile}`);
  }
  return options.join(" ");
}

function showMarks() {
  all(".value").forEach(showMark);
  for (const button of saveButtons) {
    const count = marked(button.value).length;
    button.querySelector("span").textContent = number(count);
    button.disabled = count === 0;
  }
  const options = adaptOptions();
  document.querySelector("#adapt span").textContent = options;
  document.getElementById("ready").hidden = !options;
  document.getElementById("not-ready").hidden = Boolean(options);
}

function rowOf({ bin, score, text, reason, times }, reasonNames) {
  const row = document.getElementById("value").content.firstElementChild.cloneNode(true);
  const facts = [score <= ruledOut ? "ruled out" : score.toFixed(2)];
  if (bin <= position) facts.push(reasonNames.get(reason));
  if (times > 1) facts.push(`${number(times)} times`);
  row.querySelector(".text").textContent = text.replace(unshown, "\ufffd");
  row.querySelector("small").textContent = facts.join(" · ");
  row.querySelector("[role=group]").setAttribute("aria-label", text);
  for (const button of all("button", row)) {
    button.addEventListener("click", () => {
      setMark(text, marks.get(text) === button.value ? null : button.value);
      showMarks();
    });
  }
  textOfRow.set(row, text);
  showMark(row);
  return row;
}

for (const column of all(".column")) {
  const values = JSON.parse(column.querySelector("script").textContent).map(
    ([bin, score, text, reason, times, isKey]) => ({ bin, score, text, reason, times, isKey }),
  );
  for (const { text, isKey } of values) if (isKey) keys.add(text);
  const reasonNames = new Map(all("[data-filter] option", column).map(({ value, text }) => [value, text]));
  const order = column.querySelector("[data-order]");
  const reorder = (chosen) => (order.value ? chosen.sort((a, b) => b.times - a.times) : chosen);
  listSides(column, values, 8, (value) => rowOf(value, reasonNames), reorder);
}

for (const button of all("[data-mark-rest]")) {
  button.addEventListener("click", () => {
    const shown = all(".value", button.closest("[data-side]")).map((row) => textOfRow.get(row));
    for (const text of shown) if (!marks.has(text)) setMark(text, button.dataset.markRest);
    showMarks();
  });
}

for (const button of saveButtons) {
  button.addEventListener("click", () => {
    saveList(button.dataset.save, marked(button.value));
    unsavedLabels.delete(button.value);
  });
}
showMarks();
