"use strict";

const LEVELS = ["hint", "info", "warning", "error"];

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

function applyFilters() {
  const [name, level, rule, effect] = ["name", "level", "rule", "effect"].map((id) => control(id).value);
  for (const finding of all(document, ".finding")) {
    const isTooMild = LEVELS.indexOf(finding.dataset.level ?? "") < LEVELS.indexOf(level);
    finding.hidden = isTooMild || (rule !== "" && finding.dataset.rule !== rule);
  }
  /** @param {HTMLElement} group */
  const hasFindings = (group) => all(group, ".finding").some((finding) => !finding.hidden);
  const tools = all(document, ".tool");
  for (const tool of tools) {
    tool.hidden =
      !tool.dataset.name?.toLowerCase().includes(name.trim().toLowerCase()) ||
      (effect !== "" && tool.dataset.effect !== effect) ||
      ((level !== "" || rule !== "") && !hasFindings(tool));
  }
  for (const own of all(document, ".own")) {
    own.hidden = !hasFindings(own);
  }
  control("shown").value = `${tools.filter((tool) => !tool.hidden).length} of ${tools.length} tools`;
}

/** @param {boolean} isOpen */
function unfold(isOpen) {
  all(document, ".tool").forEach((tool) => tool.toggleAttribute("open", isOpen));
  control("unfold").textContent = isOpen ? "Fold all" : "Unfold all";
}

if (control("filters")) {
  const isUnfolded = () => all(document, ".tool").every((tool) => tool.hasAttribute("open"));
  control("filters").hidden = false;
  control("filters").addEventListener("input", applyFilters);
  control("unfold").addEventListener("click", () => unfold(!isUnfolded()));
  for (const link of all(document, "button[data-rule]")) {
    link.addEventListener("click", () => {
      control("rule").value = link.dataset.rule ?? "";
      applyFilters();
      link.closest(".server")?.querySelector(".own:not([hidden]), .tools")?.scrollIntoView();
    });
  }
  unfold(isUnfolded());
  applyFilters();
}
