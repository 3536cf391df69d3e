// The page about a corpus: its samples, and its lists of unknown words.

const samples = document.getElementById("samples");
const documents = [...samples.querySelector("template").content.children].map((element) => ({
  bin: Number(element.dataset.bin),
  reason: element.dataset.reason,
  element,
}));
listSides(samples, documents, 3, ({ element }) => element);

const wordLists = all("[data-language]");
const unsavedLists = new Set();
hasUnsavedWork = () => unsavedLists.size > 0;

/** Make a grid of boxes one stop for Tab, within which the arrow keys move. */
function moveByArrows(grid) {
  const boxes = all("input", grid);
  const stopAt = (chosen) => boxes.forEach((box) => (box.tabIndex = box === chosen ? 0 : -1));
  stopAt(boxes[0]);
  grid.addEventListener("focusin", (event) => boxes.includes(event.target) && stopAt(event.target));
  grid.addEventListener("keydown", (event) => {
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    boxes[boxes.indexOf(event.target) + step]?.focus();
  });
}

for (const list of wordLists) {
  moveByArrows(list.querySelector(".words"));
  const save = list.querySelector("[data-save]");
  const ticked = () => all(":checked + bdi", list).map((word) => word.textContent);
  list.addEventListener("change", () => {
    list.querySelector(".ticked").textContent = number(ticked().length);
    save.disabled = ticked().length === 0;
    unsavedLists[save.disabled ? "delete" : "add"](list);
  });
  save.addEventListener("click", () => {
    saveList(save.dataset.save, ticked());
    unsavedLists.delete(list);
  });
}

const language = document.querySelector("#words select");
if (language) {
  const showLanguage = () => wordLists.forEach((list) => (list.hidden = list.dataset.language !== language.value));
  language.addEventListener("change", showLanguage);
  showLanguage();
}
