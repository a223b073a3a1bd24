"use strict";

// The filters and the order live in the address, as in `#rule=missing-enum&sort=name`, so that a
// link and the Back button restore them. Any other fragment is an anchor, shown with no filter.
// The reader's place lives in the history entry: how far down, and what is unfolded.

const LEVELS = ["hint", "info", "warning", "error"];
const FILTERS = ["name", "level", "rule", "effect"];
/** In milliseconds. Browsers limit how often a page may write to its history. */
const PAUSE_BEFORE_SAVING = 200;

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {ParentNode} parent @param {string} selector */
const showsAny = (parent, selector) => all(parent, selector).some((element) => !element.hidden);

const readState = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

/** @param {URLSearchParams} state @param {string} key @param {string} value */
function change(state, key, value) {
  if (value) state.set(key, value);
  else state.delete(key);
  history.replaceState(history.state, "", `#${state}`);
}

/** @param {URLSearchParams} state */
function filter(state) {
  const [name, level, rule, effect] = FILTERS.map((key) => state.get(key) ?? "");
  const words = name.toLowerCase().split(/\s+/).filter(Boolean);
  const isByFinding = level !== "" || rule !== "";
  const isFiltered = isByFinding || effect !== "" || words.length > 0;
  /** @param {HTMLElement} element */
  const matches = ({ dataset }) =>
    words.every((word) => dataset.words?.toLowerCase().includes(word)) &&
    (effect === "" || Boolean(dataset.effect?.includes(effect)));

  for (const finding of all(document, ".finding")) {
    const isTooMild = LEVELS.indexOf(finding.dataset.level ?? "") < LEVELS.indexOf(level);
    const isOtherRule = rule !== "" && finding.dataset.rule !== rule;
    finding.hidden = isTooMild || isOtherRule || !matches(finding.closest(".tool") ?? finding);
  }
  const tools = all(document, ".tool");
  for (const tool of tools) {
    tool.hidden = !matches(tool) || (isByFinding && !showsAny(tool, ".finding"));
    if (isByFinding || document.body.classList.contains("by-finding")) tool.toggleAttribute("open", isByFinding);
  }
  for (const group of all(document, ".group")) group.hidden = !showsAny(group, ".finding");
  for (const listing of all(document, ".listing")) listing.hidden = !showsAny(listing, ".tool");
  for (const server of all(document, ".server")) server.hidden = isFiltered && !showsAny(server, ".group, .listing");
  document.body.classList.toggle("filtered", isFiltered);
  document.body.classList.toggle("by-finding", isByFinding);
  control("nothing").hidden = showsAny(document, ".server");

  const findings = all(document, ".finding");
  /** @param {HTMLElement[]} elements */
  const share = (elements) => `${elements.filter((element) => !element.hidden).length} of ${elements.length}`;
  control("shown").value = isByFinding ? `${share(findings)} findings` : `${share(tools)} tools`;
}

/** @param {string} order A column, after "-" for the reverse. */
function sort(order) {
  const column = order.replace(/^-/, "");
  const direction = order.startsWith("-") ? -1 : 1;
  const { compare } = new Intl.Collator("en", { numeric: true });
  for (const list of all(document, ".tools")) {
    const tools = all(list, ".tool");
    const sorted = [...tools].sort((a, b) => direction * compare(a.dataset[column] ?? "", b.dataset[column] ?? ""));
    if (sorted.some((tool, index) => tool !== tools[index])) list.append(...sorted);
  }
  for (const button of all(document, "[data-column]")) {
    button.dataset.order = button.dataset.column === column ? String(direction) : "";
  }
}

// Listed before any sorting, so that each keeps its index.
const folds = [...document.querySelectorAll("details")];
// Tells a report that was written again, and has other folds, from the one whose place was saved.
const edition = document.body.textContent?.length;

function savePlace() {
  history.replaceState({ edition, top: scrollY, unfolded: folds.map((fold) => fold.open) }, "");
}

let pendingSave = 0;
function savePlaceSoon() {
  clearTimeout(pendingSave);
  pendingSave = window.setTimeout(savePlace, PAUSE_BEFORE_SAVING);
}

function showAddress() {
  const state = readState();
  for (const key of FILTERS) control(key).value = state.get(key) ?? "";
  filter(state);
  sort(state.get("sort") ?? "score");
  const target = document.getElementById(location.hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  const place = history.state;
  if (place?.edition === edition) folds.forEach((fold, index) => (fold.open = place.unfolded[index]));
  if (place) scrollTo(0, place.top);
  else target?.scrollIntoView();
}

/** @param {boolean} isOpen */
const unfold = (isOpen) => all(document, ".tool").forEach((tool) => tool.toggleAttribute("open", isOpen));

if (control("filters")) {
  control("filters").hidden = false;
  for (const key of FILTERS) {
    control(key).addEventListener("input", () => {
      const state = readState();
      change(state, key, control(key).value);
      filter(state);
      // The summaries are hidden now, so the matches start at the top.
      scrollTo(0, 0);
    });
  }
  for (const button of all(document, "[data-column]")) {
    button.removeAttribute("disabled");
    button.addEventListener("click", () => {
      const order = `${button.dataset.order === "1" ? "-" : ""}${button.dataset.column}`;
      change(readState(), "sort", order);
      sort(order);
    });
  }
  for (const link of all(document, "[data-filter]")) {
    link.setAttribute("href", `#rule=${link.dataset.filter}`);
  }
  control("clear").addEventListener("click", () => (location.hash = ""));
  control("unfold").addEventListener("click", () => unfold(true));
  control("fold").addEventListener("click", () => unfold(false));
  // The browser would scroll before the filter is back, and so to another part of the page.
  history.scrollRestoration = "manual";
  // A click may leave the entry. Back and Forward leave it with no warning, so it is also kept up to date.
  for (const type of ["click", "pagehide"]) addEventListener(type, savePlace, { capture: true });
  for (const type of ["scroll", "toggle"]) addEventListener(type, savePlaceSoon, { capture: true });
  addEventListener("popstate", () => {
    // A new filter's matches start at the top.
    if (!history.state) scrollTo(0, 0);
    showAddress();
  });
  // Browsers put back what was typed only after scripts have run.
  addEventListener("pageshow", showAddress);
  showAddress();
}
