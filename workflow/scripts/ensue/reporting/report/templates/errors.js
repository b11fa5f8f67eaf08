"use strict";
const PAGE = 20;
const [data, chooser, search, count, list, more] = ["data", "run", "search", "count", "list", "more"].map((id) =>
  document.getElementById(id),
);
const { items, runs } = JSON.parse(data.textContent);
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searchable = [];
let shown = PAGE;

// Text only ever enters the page as textContent.
function add(parent, tag, text, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, ...properties }));
}

function line(entry, label, text, lang) {
  const paragraph = add(entry, "p", "");
  add(paragraph, "b", `${label}: `);
  add(paragraph, "bdi", text, { lang });
}

function show([at, seeds, tied], run) {
  const [id, context, candidates, labels, side, lang] = items[at];
  const entry = add(list, "li", "");
  const remarks = [id, run.seeds > 1 && `wrong with ${seeds} of ${run.seeds} seeds`, tied && "a tie"];
  add(entry, "small", remarks.filter(Boolean).join(" · "));
  if (context) add(entry, "p", context, { dir: "auto", lang });
  if (candidates.length === 1) {
    const verdict = labels[0] ? "Rejected, but comes" : "Accepted, but does not come";
    line(entry, `${verdict} ${side}`, candidates[0], lang);
    return;
  }
  for (const wanted of [1, 0]) {
    const texts = candidates.filter((_, place) => labels[place] === wanted);
    texts.forEach((text) => line(entry, wanted ? "Right" : "Wrong", text, lang));
  }
}

function draw() {
  const run = runs[chooser.value];
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const found = run.errors.filter(([at]) => {
    searchable[at] ??= folded(items[at].slice(0, 3).flat().join(" "));
    return words.every((word) => searchable[at].includes(word));
  });
  const number = (value) => value.toLocaleString("en");
  count.textContent = [
    `${run.table}: wrong on ${number(run.wrong)} of ${number(run.tested)} items${run.seeds > 1 ? " with at least one seed" : ""}.`,
    run.errors.length < run.wrong
      ? `This page holds the ${number(run.errors.length)} most confident errors.`
      : "The most confident errors come first.",
    words.length ? `Matches: ${number(found.length)}.` : "",
  ].join(" ");
  list.replaceChildren();
  found.slice(0, shown).forEach((error) => show(error, run));
  more.hidden = found.length <= shown;
}

let group;
runs.forEach((run, value) => {
  if (group?.label !== run.table) group = add(chooser, "optgroup", "", { label: run.table });
  add(group, "option", run.label, { value });
});
for (const control of [chooser, search]) {
  control.addEventListener("input", () => {
    shown = PAGE;
    draw();
  });
}
more.addEventListener("click", () => {
  shown += 5 * PAGE;
  draw();
});
draw();
